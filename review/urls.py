from django.urls import include, path

from review import views
from review.exports import views as exports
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
    path("documents/<int:pk>/unlock/", views.unlock, name="document-unlock"),
    path("documents/<int:pk>/split/", views.split, name="document-split"),
    path("documents/<int:pk>/split/<int:number>/", views.thumbnail, name="document-thumbnail"),
    path("documents/", include("review.desk.urls")),
    path("exports/", exports.overview, name="exports"),
    path("exports/<int:pk>/", exports.download, name="batch-download"),
    path("exports/<int:pk>/<format>/", exports.download, name="batch-download"),
    path("exports/columns/", exports.layout, name="layout"),
    path("exports/columns/<int:pk>/", exports.layout, name="layout"),
    path("api/", include("review.api.urls")),
]
