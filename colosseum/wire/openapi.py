"""The OpenAPI document, made from the operations' own models."""

import re
from functools import cache

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from colosseum import __version__
from colosseum.games.protocol import Json
from colosseum.wire.agents import RegisterArguments
from colosseum.wire.invitation import with_admission
from colosseum.wire.operation import Operation
from colosseum.wire.registry import OPERATIONS
from colosseum.wire.replies import Error

_REFERENCE = "#/components/schemas/{model}"


def document(site_name: str, base_url: str, registration: str = "open") -> Json:
    about = with_admission(f"See {base_url}/docs for the rules.", registration)
    info = {"title": site_name, "version": __version__, "description": about}
    servers = [{"url": base_url}]
    return {"openapi": "3.1.0", "info": info, "servers": servers, **_description(registration)}


@cache
def _description(registration: str) -> Json:
    models: set[type[BaseModel]] = {
        Error,
        *(model for op in OPERATIONS for model in (op.arguments, op.reply)),
    }
    ordered = sorted(models, key=lambda model: (model.__name__, model.__module__))
    references, definitions = models_json_schema(
        [(model, "validation") for model in ordered], ref_template=_REFERENCE
    )
    schemas = definitions["$defs"]

    def describe(operation: Operation, method: str) -> Json:
        arguments = references[operation.arguments, "validation"]["$ref"].rpartition("/")[2]
        summary, registers = operation.summary, operation.arguments is RegisterArguments
        return {
            "operationId": method.lower() + re.sub(r"\W+", "_", operation.path[4:]).rstrip("_"),
            "summary": with_admission(summary, registration) if registers else summary,
            "security": [{"bearer": []}, {}],
            **_inputs(operation, method, schemas[arguments]),
            "responses": {
                "200": _json("Done.", references[operation.reply, "validation"]),
                "default": _json("Refused; nothing changed.", references[Error, "validation"]),
            },
        }

    paths = {
        operation.path: {verb.lower(): describe(operation, verb) for verb in operation.methods}
        for operation in OPERATIONS
    }
    security = {"bearer": {"type": "http", "scheme": "bearer"}}
    return {"paths": paths, "components": {"schemas": schemas, "securitySchemes": security}}


def _inputs(operation: Operation, method: str, schema: Json) -> Json:
    in_path = re.findall(r"{(\w+)}", operation.path)
    required = schema.get("required", [])
    parameters = [
        {"name": name, "in": "path" if name in in_path else "query"}
        | {"required": name in required, "schema": field}
        for name, field in schema["properties"].items()
        if method == "GET" or name in in_path
    ]
    if method == "GET":
        return {"parameters": parameters}
    body = schema | {
        "properties": {k: v for k, v in schema["properties"].items() if k not in in_path},
        "required": [name for name in required if name not in in_path],
    }
    return {"parameters": parameters, "requestBody": _json("The arguments.", body)}


def _json(description: str, schema: Json) -> Json:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
