"""Settings, switched by the environment variables that docs/operations.md lists."""

import os
from pathlib import Path
from typing import Any

from csp.constants import NONE, SELF, WASM_UNSAFE_EVAL
from tzlocal import get_localzone_name

from cloudscan_web import environment
from cloudscan_web.paths import ASSETS_DIR, DATA_DIR, read_secret_key
from extraction import watchdog

SECRET_KEY = os.environ.get("CLOUDSCAN_SECRET_KEY") or read_secret_key()
DEBUG = False

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_q",
    "drf_spectacular_sidecar",
    "rest_framework",
    "rest_framework.authtoken",
    "extraction",
    "review",
    "training",
    "cloudscan_web",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "review.outages.OutageMiddleware",
]

ROOT_URLCONF = "cloudscan_web.urls"
WSGI_APPLICATION = "cloudscan_web.wsgi.application"

LANGUAGE_CODE = "en-gb"
TIME_ZONE = get_localzone_name() or "UTC"

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "cloudscan_web.banner.context",
            ],
        },
    },
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
# Files are served from where they were installed, so there is nothing to collect or write.
WHITENOISE_USE_FINDERS = True

# State

DATABASES = {"default": environment.database(DATA_DIR / "cloudscan.sqlite3")}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# No URL maps to this folder: files leave only through views that check the user.
MEDIA_ROOT = DATA_DIR / "files"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "review.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _BUCKET := os.environ.get("CLOUDSCAN_S3_BUCKET"):
    # Hosts that share a bucket share a queue, and drop the tasks that another key has signed.
    SECRET_KEY = environment.required("CLOUDSCAN_SECRET_KEY", beside="CLOUDSCAN_S3_BUCKET")
    STORAGES["default"] = {
        "BACKEND": "cloudscan_web.bucket.BucketStorage",
        "OPTIONS": {"bucket_name": _BUCKET},
    }
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "cloudscan_web.uploads.BoundedUploadHandler",
]
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

# Ways in

WATCH_DIR = Path(folder) if (folder := os.environ.get("CLOUDSCAN_WATCH_DIR")) else None
IMAP_URL = os.environ.get("CLOUDSCAN_IMAP_URL", "")
IMAP_PASSWORD = os.environ.get("CLOUDSCAN_IMAP_PASSWORD", "")

# Workers

_READERS = environment.count("CLOUDSCAN_WORKERS", default=min(os.cpu_count() or 1, 4))
PAGE_SECONDS = environment.count("CLOUDSCAN_PAGE_SECONDS", default=watchdog.PAGE_SECONDS)

Q_CLUSTER: dict[str, Any] = {
    "name": "default",
    "label": "Tasks",
    "orm": "default",
    "workers": _READERS,
    "poll": 0.05,
    # A task that outlives `retry` is handed out again, so `retry` exceeds `timeout` everywhere.
    "timeout": 600,
    "retry": 660,
    # Attempts are counted on the document's own row, and only failures are worth keeping.
    "ack_failures": True,
    "save_limit": -1,
    # What a cluster has fetched ahead is out of reach of other clusters.
    "queue_limit": 1,
    "catch_up": False,
    "recycle": 5000,
    "max_rss": 1_200_000,  # kB
    "ALT_CLUSTERS": {
        "ocr": {"poll": 0.25, "timeout": 2 * 3600, "retry": 2 * 3600 + 60},
        "training": {
            "workers": 1,
            "poll": 2,
            "timeout": 12 * 3600,
            "retry": 12 * 3600 + 60,
            # A fresh process after each task gives the memory back.
            "recycle": 1,
            "daemonize_workers": False,
        },
    },
}

# Sign-in

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "inbox"
LOGOUT_REDIRECT_URL = "login"

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25  # hours
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "registration/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "rest_framework.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "EXCEPTION_HANDLER": "review.api.errors.handle",
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "review.api.schema.Schema",
    # A refusal may quote text that has no UTF-8.
    "UNICODE_JSON": False,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "CloudScan API",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": REST_FRAMEWORK["DEFAULT_PERMISSION_CLASSES"],
    # Choices stay where they are used, rather than under names made up for them.
    "POSTPROCESSING_HOOKS": [],
}

# Network

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        # pdf.js decodes some scans in WebAssembly, and draws a PDF's own fonts and pictures.
        "script-src": [SELF, WASM_UNSAFE_EVAL],
        "font-src": [SELF, "data:"],
        "img-src": [SELF, "data:", "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *environment.names("CLOUDSCAN_ALLOWED_HOSTS")]

PUBLIC_URL = environment.site_url("CLOUDSCAN_URL")
if PUBLIC_URL:
    ALLOWED_HOSTS.append(PUBLIC_URL.host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL.origin]

if PUBLIC_URL and PUBLIC_URL.is_https:
    # `serve` speaks plain HTTP, so HTTPS means that a reverse proxy stands in front.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    AXES_CLIENT_IP_CALLABLE = "cloudscan_web.sign_in.address_behind_proxy"
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = PUBLIC_URL.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Django's own default prints nothing once DEBUG is off.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "cloudscan_web.logs.SafeFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "filters": {
        # Monitors poll /healthz while the workers start, and its answer already says what is wrong.
        "not_health": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: record.getMessage() != "Service Unavailable: /healthz",
        }
    },
    "loggers": {"django.request": {"filters": ["not_health"]}},
    "root": {
        "handlers": ["stderr"],
        "level": os.environ.get("CLOUDSCAN_LOG_LEVEL", "WARNING").upper(),
    },
}
