from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import include, path

from cloudscan_web.first_run import create_first_admin
from cloudscan_web.health import healthz
from cloudscan_web.sign_in import PasswordChangeView, SignInView

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("welcome/<token>/", create_first_admin, name="first_admin"),
    path("sign-in/", SignInView.as_view(), name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("password/", PasswordChangeView.as_view(), name="password_change"),
    path("admin/", admin.site.urls),
    path("", include("review.urls")),
]
