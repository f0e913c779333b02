from django.core.management import call_command


def require_database() -> None:
    """History may be imported before the server has ever run."""
    call_command("migrate", interactive=False, verbosity=0)
