from django.urls import include, path

from review import views
from review.inbox import views as inbox

urlpatterns = [
    path("", inbox.inbox, name="inbox"),
    path("inbox/list/", inbox.live_list, name="inbox-list"),
    path("inbox/bulk/", inbox.bulk, name="inbox-bulk"),
    path("inbox/export/", inbox.export, name="inbox-export"),
    path("inbox/samples/", inbox.add_samples, name="inbox-samples"),
    *(
        path(f"documents/<int:pk>/{kind}/", views.download, {"kind": kind}, name=f"document-{kind}")
        for kind in views.KINDS
    ),
    path("documents/", include("review.desk.urls")),
    path("api/", include("review.api.urls")),
]
