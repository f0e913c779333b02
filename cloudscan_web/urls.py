from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.templatetags.static import static
from django.urls import include, path
from django.views.generic import RedirectView

from cloudscan_web.first_run import create_first_admin
from cloudscan_web.health import healthz
from cloudscan_web.sign_in import PasswordChangeView, SignInView
from training.dashboard.views import dashboard

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    # Browsers ask for this on the admin's pages and beside files.
    path("favicon.ico", login_not_required(RedirectView.as_view(url=static("favicon.svg")))),
    path("welcome/<token>/", create_first_admin, name="first_admin"),
    path("sign-in/", SignInView.as_view(), name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("password/", PasswordChangeView.as_view(), name="password_change"),
    path("dashboard/", dashboard, name="dashboard"),
    path("admin/", admin.site.urls),
    path("", include("review.urls")),
]
