"""The Django project: settings, sign-in, first run, serving and health."""
