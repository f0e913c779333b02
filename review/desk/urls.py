from django.urls import path

from review.desk import commands, paper, views

urlpatterns = [
    path("next/", views.next_in_line, name="desk-next"),
    path("next/count/", views.count_in_line, name="desk-count"),
    path("<int:pk>/", views.desk, name="desk"),
    path("<int:pk>/desk/<command>/", commands.run, name="desk-command"),
    path("<int:pk>/paper/", paper.pdf, name="desk-paper"),
    path("<int:pk>/paper/<int:number>/", paper.words, name="desk-words"),
    path("<int:pk>/paper/<int:number>/<int:index>/<kind>/", paper.whole_value, name="desk-value"),
]
