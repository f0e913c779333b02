from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from extraction.classifiers.registry import CLASSIFIERS
from training import retraining
from training.management.database import require_database
from training.models import Retrain


class Command(BaseCommand):
    help = "Retrain on the accepted invoices, and promote the new version if it proves itself."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--classifier", choices=list(CLASSIFIERS), default="transformer")
        parser.add_argument("--effort", choices=Retrain.Effort.values, default="normal")

    def handle(self, *args: Any, classifier: str, effort: str, **options: Any) -> None:
        from training.retraining.run import run

        require_database()
        try:
            retrain = retraining.open_retrain(classifier=classifier, effort=effort)
        except retraining.BusyError as error:
            raise CommandError(error) from error
        bar = tqdm(total=1, disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}")

        def show(share: float, message: str) -> None:
            bar.n = share
            bar.set_description(message)

        try:
            with bar:
                run(retrain.pk, show)
        except KeyboardInterrupt:
            retraining.cancel(retrain)
        retrain.refresh_from_db()
        if retrain.status in (Retrain.Status.FAILED, Retrain.Status.CANCELLED):
            raise CommandError(retrain.message)
        outcome = f"{retrain.version} was {retrain.get_status_display().lower()}. "
        self.stdout.write((outcome if retrain.version else "") + retrain.message)
