import os
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_save


class TrainingConfig(AppConfig):
    name = "training"
    verbose_name = "Learning"

    def ready(self) -> None:
        from django_q.signals import post_spawn

        post_spawn.connect(give_way_to_reading)
        # A signal, because `review` may not import this app.
        post_save.connect(look_for_accepted_values, sender="review.Acceptance")


def give_way_to_reading(**_: object) -> None:
    from django_q.conf import Conf

    from training.retraining import QUEUE

    if Conf.CLUSTER_NAME == QUEUE:
        os.nice(5)


def look_for_accepted_values(instance: Any, created: bool, **_: object) -> None:
    from django_q.tasks import async_task

    if created and not (instance.automatic or instance.imported):
        async_task("training.accepted.note_unfound", instance.pk, cluster="default")
