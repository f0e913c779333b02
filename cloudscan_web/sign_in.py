from typing import Any

from django.contrib.auth import views
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest
from django.urls import reverse_lazy

from cloudscan_web.first_run import admin_exists


class SignInView(views.LoginView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(admin_exists=admin_exists(), **kwargs)


class PasswordChangeView(SuccessMessageMixin, views.PasswordChangeView):  # type: ignore[type-arg]
    template_name = "registration/password_change.html"
    success_url = reverse_lazy("inbox")
    success_message = "Your password was changed."


def address_behind_proxy(request: HttpRequest) -> str:
    """The address that our own proxy saw. Those before it are only the visitor's claim."""
    addresses: str = request.headers.get("X-Forwarded-For") or request.META["REMOTE_ADDR"]
    return addresses.rpartition(",")[2].strip()
