"""The link that creates the first admin. Only someone who sees the server's output has it."""

from datetime import timedelta

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.core.signing import BadSignature, TimestampSigner
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

LINK_LIFETIME = timedelta(days=1)


def admin_exists() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def link_path() -> str:
    return reverse("first_admin", args=[_signer().sign("admin")])


@login_not_required
@never_cache
@sensitive_post_parameters()
@transaction.atomic
def create_first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if admin_exists() or not _is_valid(token):
        return render(request, "registration/link_expired.html", status=404)

    admin = User(is_staff=True, is_superuser=True)
    form: UserCreationForm[User] = UserCreationForm(
        request.POST or None, instance=admin, label_suffix=""
    )
    if not form.is_valid():
        return render(request, "registration/first_admin.html", {"form": form})
    login(request, form.save(), backend="django.contrib.auth.backends.ModelBackend")
    return redirect("inbox")


def _is_valid(token: str) -> bool:
    try:
        _signer().unsign(token, max_age=LINK_LIFETIME)
    except BadSignature:
        return False
    return True


def _signer() -> TimestampSigner:
    return TimestampSigner(salt=__name__, sep=".")
