from django.apps import AppConfig


class CloudScanWebConfig(AppConfig):
    name = "cloudscan_web"

    def ready(self) -> None:
        from django_q.signals import post_spawn

        from cloudscan_web.health import start_heartbeat

        post_spawn.connect(start_heartbeat)
