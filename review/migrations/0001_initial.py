import uuid
from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import review.models.webhook


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("extraction", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(editable=False, upload_to="")),
                ("sha256", models.CharField(db_index=True, max_length=64, verbose_name="SHA-256")),
                (
                    "media_type",
                    models.CharField(default="application/octet-stream", max_length=100),
                ),
                ("first_page", models.PositiveSmallIntegerField(null=True)),
                ("last_page", models.PositiveSmallIntegerField(null=True)),
                ("uploaded_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("reading", "Reading"),
                            ("review", "To review"),
                            ("accepted", "Accepted"),
                            ("rejected", "Rejected"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("error_code", models.CharField(blank=True, max_length=50)),
                ("error_message", models.TextField(blank=True)),
                ("rejection_reason", models.TextField(blank=True)),
                ("accepted_at", models.DateTimeField(null=True)),
                ("exported_at", models.DateTimeField(null=True)),
                ("needs_ocr", models.BooleanField(default=False, verbose_name="needs OCR")),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("lease", models.UUIDField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("in_line_since", models.DateTimeField(default=django.utils.timezone.now)),
                ("claimed_until", models.DateTimeField(null=True)),
                ("on_hold", models.BooleanField(default=False)),
                ("hold_note", models.TextField(blank=True)),
                ("seller_name", models.TextField(blank=True)),
                ("seller_name_key", models.TextField(blank=True)),
                ("seller_tax_key", models.TextField(blank=True)),
                ("number", models.TextField(blank=True)),
                ("number_key", models.TextField(blank=True)),
                ("is_credit_note", models.BooleanField(default=False)),
                ("issue_date", models.DateField(null=True)),
                ("due_date", models.DateField(null=True)),
                ("currency", models.CharField(blank=True, max_length=3)),
                ("total", models.DecimalField(decimal_places=3, max_digits=18, null=True)),
                ("flags", models.JSONField(default=list)),
                ("flagged", models.BooleanField(default=False)),
                ("search_text", models.TextField(blank=True)),
                (
                    "claimed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "hold_owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "uploaded_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("created_by", models.CharField(max_length=150)),
                ("company", models.TextField(blank=True)),
                ("count", models.PositiveIntegerField(default=0)),
                ("format", models.CharField(max_length=4)),
                ("shape", models.JSONField()),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Layout",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "rows",
                    models.CharField(
                        choices=[
                            ("invoice", "One row an invoice"),
                            ("line", "One row a line item"),
                        ],
                        default="invoice",
                        max_length=10,
                    ),
                ),
                (
                    "dialect",
                    models.CharField(
                        choices=[
                            ("english", "English: commas between cells, 1234.50"),
                            ("continental", "Continental: semicolons between cells, 1234,50"),
                        ],
                        default="english",
                        max_length=12,
                        verbose_name="CSV dialect",
                    ),
                ),
                ("columns", models.JSONField()),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Party",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("supplier", "Supplier"), ("company", "Company")],
                        editable=False,
                        max_length=10,
                    ),
                ),
                ("name", models.TextField()),
                ("tax_id", models.TextField(blank=True)),
                ("ledger", models.JSONField(default=dict, editable=False)),
            ],
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "accept_automatically",
                    models.BooleanField(
                        default=False,
                        help_text="Only invoices that were read with confidence, come from a known supplier with a known account, raise no flag and are under the limit.",  # noqa: E501
                    ),
                ),
                (
                    "limit",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("0"),
                        help_text="The total, including tax, must be under this.",
                        max_digits=14,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "currency",
                    models.CharField(
                        default="EUR",
                        help_text="The limit's currency. Invoices in any other wait for a clerk.",
                        max_length=3,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Z]{3}$", "Give a code such as EUR."
                            )
                        ],
                    ),
                ),
            ],
            options={
                "verbose_name": "automatic acceptance",
                "verbose_name_plural": "automatic acceptance",
            },
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="SourceFault",
            fields=[
                ("source", models.CharField(max_length=50, primary_key=True, serialize=False)),
                ("message", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="UnlockedCopy",
            fields=[
                (
                    "sha256",
                    models.CharField(
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                        verbose_name="the original's SHA-256",
                    ),
                ),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "url",
                    models.CharField(
                        max_length=1000,
                        validators=[review.models.webhook.AddressValidator()],
                        verbose_name="URL",
                    ),
                ),
                (
                    "secret",
                    models.CharField(
                        default=review.models.webhook.new_secret, editable=False, max_length=100
                    ),
                ),
                (
                    "on_read",
                    models.BooleanField(default=True, verbose_name="when a document is read"),
                ),
                (
                    "on_accepted",
                    models.BooleanField(default=True, verbose_name="when an invoice is accepted"),
                ),
                (
                    "on_failed",
                    models.BooleanField(
                        default=True, verbose_name="when a document cannot be read"
                    ),
                ),
                ("active", models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name="Acceptance",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="review.document",
                    ),
                ),
                ("values", models.JSONField()),
                ("ledger", models.JSONField(default=dict)),
                ("automatic", models.BooleanField(default=False)),
                ("imported", models.BooleanField(default=False)),
                ("covered", models.JSONField(null=True)),
                ("corrected", models.TextField(blank=True)),
                ("lesson", models.JSONField(null=True)),
                (
                    "accepted_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="review.document",
                    ),
                ),
                ("entry", models.JSONField()),
                ("baseline", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("actor", models.CharField(max_length=150, verbose_name="who")),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("uploaded", "Uploaded"),
                            ("read", "Read"),
                            ("failed", "Could not be read"),
                            ("retried", "Queued again"),
                            ("unlocked", "Gave the password"),
                            ("keyed", "Opened for keying by hand"),
                            ("edited", "Edited"),
                            ("accepted", "Accepted"),
                            ("confirmed", "Confirmed a flag"),
                            ("undone", "Undid the accept"),
                            ("rejected", "Rejected"),
                            ("reopened", "Reopened"),
                            ("skipped", "Skipped"),
                            ("held", "Put on hold"),
                            ("released", "Taken off hold"),
                            ("exported", "Exported"),
                            ("deleted", "Deleted"),
                            ("verified", "Verified an account"),
                            ("distrusted", "Stopped trusting an account"),
                        ],
                        max_length=10,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("changes", models.JSONField(default=list)),
                (
                    "document",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="events",
                        to="review.document",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "history",
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="document",
            name="company",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="received",
                to="review.party",
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="supplier",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="sent",
                to="review.party",
            ),
        ),
        migrations.CreateModel(
            name="BankAccount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.TextField()),
                ("key", models.TextField()),
                ("trusted", models.BooleanField(default=False)),
                ("verified_at", models.DateTimeField(blank=True, null=True)),
                ("verification", models.TextField(blank=True, verbose_name="how it was checked")),
                (
                    "verified_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="accounts",
                        to="review.party",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Company",
            fields=[],
            options={
                "verbose_name": "our company",
                "verbose_name_plural": "our companies",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("review.party",),
        ),
        migrations.CreateModel(
            name="Supplier",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("review.party",),
        ),
        migrations.CreateModel(
            name="PartyWord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("word", models.TextField(db_index=True)),
                (
                    "party",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="words",
                        to="review.party",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("original", "Original"),
                            ("reversal", "Reversal"),
                            ("replacement", "Replacement"),
                        ],
                        default="original",
                        max_length=12,
                    ),
                ),
                ("accepted_at", models.DateTimeField()),
                ("account_unverified", models.BooleanField(default=False)),
                ("issue_date", models.DateField(null=True)),
                ("currency", models.CharField(max_length=3)),
                ("total", models.DecimalField(decimal_places=3, max_digits=18, null=True)),
                ("values", models.JSONField()),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="postings",
                        to="review.batch",
                    ),
                ),
                (
                    "company",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="review.party",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="postings",
                        to="review.document",
                    ),
                ),
                (
                    "reverses",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reversal",
                        to="review.posting",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.UUIDField(default=uuid.uuid4)),
                ("event", models.CharField(max_length=30)),
                ("body", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("delivered", "Delivered"),
                            ("given_up", "Given up"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "next_attempt",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, null=True
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("log", models.TextField(blank=True)),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="review.webhook",
                    ),
                ),
            ],
            options={
                "verbose_name": "webhook delivery",
                "verbose_name_plural": "webhook deliveries",
            },
        ),
        migrations.CreateModel(
            name="Identifier",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("tax_id", "Tax Id"), ("name", "Name")], max_length=10
                    ),
                ),
                ("text", models.TextField()),
                ("key", models.TextField(db_index=True)),
                ("entered", models.BooleanField(default=False)),
                (
                    "party",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identifiers",
                        to="review.party",
                    ),
                ),
                (
                    "acceptances",
                    models.ManyToManyField(related_name="identifiers", to="review.acceptance"),
                ),
            ],
        ),
        migrations.AddField(
            model_name="acceptance",
            name="accounts",
            field=models.ManyToManyField(related_name="acceptances", to="review.bankaccount"),
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="review.document",
                    ),
                ),
                ("values", models.JSONField()),
                ("recalled_from", models.JSONField(default=list)),
                ("recalled_values", models.JSONField(null=True)),
                ("proposed_values", models.JSONField(null=True)),
                ("conventions", models.JSONField(default=dict)),
                ("payment_codes", models.JSONField(default=list)),
                (
                    "model_version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="extraction.modelversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("width", models.FloatField()),
                ("height", models.FloatField()),
                ("turn", models.PositiveSmallIntegerField()),
                ("source", models.CharField(max_length=10)),
                ("lines", models.BinaryField()),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="review.document",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [
                    models.UniqueConstraint(fields=("document", "number"), name="one_row_a_page")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                fields=["status", "on_hold", "in_line_since"], name="review_docu_status_87459c_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                fields=["supplier", "accepted_at"], name="review_docu_supplie_e8fc22_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["number_key"], name="review_docu_number__dab652_idx"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["seller_tax_key"], name="review_docu_seller__f55496_idx"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                fields=["status", "on_hold", "flagged", "company", "due_date", "search_text"],
                name="review_docu_status_9a5dd3_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["status", "id"], name="review_docu_status_63d50a_idx"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                fields=["seller_name_key", "id"], name="review_docu_seller__cd10e0_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                fields=["status", "seller_name_key", "id"], name="review_docu_status_3fdadb_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["issue_date", "id"], name="review_docu_issue_d_e6d406_idx"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                fields=["status", "issue_date", "id"], name="review_docu_status_b8b96e_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["due_date", "id"], name="review_docu_due_dat_3a3374_idx"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                fields=["status", "due_date", "id"], name="review_docu_status_d0a074_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["total", "id"], name="review_docu_total_1c570c_idx"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                fields=["status", "total", "id"], name="review_docu_status_518598_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="bankaccount",
            constraint=models.UniqueConstraint(fields=("supplier", "key"), name="account_once"),
        ),
        migrations.AddConstraint(
            model_name="identifier",
            constraint=models.UniqueConstraint(
                fields=("party", "kind", "key"), name="identifier_once"
            ),
        ),
        migrations.CreateModel(
            name="LayoutMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mark", models.TextField(db_index=True)),
                (
                    "acceptance",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="review.acceptance",
                    ),
                ),
            ],
        ),
    ]
