"""The error replies of the middleware and the proxy."""

from starlette.responses import JSONResponse

_ERROR_TYPES = {
    400: "invalid_request_error",
    413: "request_too_large",
    502: "api_error",
    504: "timeout_error",
}


def error_response(status: int, message: str) -> JSONResponse:
    """An error in a shape that the OpenAI, Anthropic and Google clients all read."""
    error = {"type": _ERROR_TYPES[status], "message": f"snugjson: {message}"}
    return JSONResponse({"type": "error", "error": error}, status)
