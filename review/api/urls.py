from django.contrib.auth.decorators import login_not_required
from django.urls import re_path
from django.views.decorators.csrf import csrf_exempt
from rest_framework.routers import SimpleRouter

from review.api import views

router = SimpleRouter()
router.register("documents", views.Documents, basename="api-document")

urlpatterns = [*router.urls, re_path("", csrf_exempt(login_not_required(views.not_found)))]
