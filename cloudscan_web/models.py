from django.db import models


class Heartbeat(models.Model):
    """When a host last had a live worker on a queue."""

    host = models.CharField(max_length=255)
    queue = models.CharField(max_length=100)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["host", "queue"], name="one_heartbeat")]

    def __str__(self) -> str:
        return f"{self.queue} on {self.host}"
