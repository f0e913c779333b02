const domNode = document.getElementById("reference");

window.SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  // Its default is a service on the internet.
  validatorUrl: null,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = domNode.dataset.csrf;
    return request;
  },
});
