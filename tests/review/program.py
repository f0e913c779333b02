"""A program with a token. Each answer that it gets must be as the OpenAPI schema says."""

import json
import re
from functools import cache

import jsonschema
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from drf_spectacular.generators import SchemaGenerator
from rest_framework.authtoken.models import Token


@cache
def schema():
    return json.loads(json.dumps(SchemaGenerator().get_schema(public=True)))


class Program(Client):
    def __init__(self, user):
        token, _ = Token.objects.get_or_create(user=user)
        super().__init__(enforce_csrf_checks=True, headers={"Authorization": f"Token {token}"})

    def request(self, **request):
        response = super().request(**request)
        if response.get("Content-Type") == "application/json":
            _check(request["REQUEST_METHOD"].lower(), request["PATH_INFO"], response)
        return response

    def act(self, path, /, **body):
        return self.post(f"/api/{path}/", json.dumps(body), "application/json")

    def upload(self, content, name="invoice.pdf"):
        response = self.post("/api/documents/", {"file": SimpleUploadedFile(name, content)})
        assert response.status_code == 202, response.text
        return response.json()

    def document(self, pk):
        return self.get(f"/api/documents/{pk}/").json()

    def fetch(self, path):
        response = self.get(f"/api/{path}")
        assert response.status_code == 200, response.text
        return response.getvalue()


def refusal(response):
    assert response.json()["error"]["message"]
    return response.status_code, response.json()["error"]["code"]


def _check(method, path, response):
    for template, operations in schema()["paths"].items():
        if method in operations and re.fullmatch(re.sub("{.*?}", "[0-9]+", template), path):
            status = str(response.status_code) if response.status_code < 400 else "default"
            shape = operations[method]["responses"][status]["content"]["application/json"]["schema"]
            root = {**shape, "components": schema()["components"]}
            jsonschema.Draft202012Validator(root).validate(response.json())
