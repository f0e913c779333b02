"""The admin site, with users in two roles: clerk and admin."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest

admin.site.site_header = "CloudScan admin"
admin.site.site_title = "CloudScan"
admin.site.index_title = "Administration"
admin.site.unregister([Group, User])


@admin.register(User)
class RoleUserAdmin(UserAdmin):  # type: ignore[type-arg]
    list_display = ("username", "first_name", "last_name", "is_staff", "is_active", "last_login")
    list_filter = ("is_staff", "is_active")
    fieldsets = (
        (None, {"fields": ("username", "password", "first_name", "last_name", "email")}),
        (
            "Role",
            {
                "description": "A user with staff status is an admin. Any other is a clerk.",
                "fields": ("is_staff", "is_active"),
            },
        ),
    )

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        # Nobody demotes themselves, so one admin always remains.
        return ["is_staff", "is_active"] if obj == request.user else []

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        # An invoice's history names its users. One who leaves is made inactive.
        return False

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_superuser = obj.is_staff
        super().save_model(request, obj, form, change)
