from django.apps import AppConfig


class CloudScanWebConfig(AppConfig):
    name = "cloudscan_web"

    def ready(self) -> None:
        from django_q.signals import post_spawn

        from cloudscan_web.health import start_heartbeat

        # This app is installed last, so a worker reports only after it has loaded the model.
        post_spawn.connect(start_heartbeat)
