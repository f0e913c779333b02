"""What is kept about the ways in."""

from django.db import models


class Receipt(models.Model):
    """A mail or a file in the watched folder has been taken. It commits with its documents."""

    key = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return self.key


class SourceFault(models.Model):
    """Why the mailbox or the watched folder is failing. The next good round removes it."""

    source = models.CharField(max_length=50, primary_key=True)
    message = models.TextField()

    def __str__(self) -> str:
        return f"The {self.source} is failing: {self.message}"


class UnlockedCopy(models.Model):
    """An original without its password. It is kept so that the password need not be."""

    sha256 = models.CharField("the original's SHA-256", max_length=64, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.sha256
