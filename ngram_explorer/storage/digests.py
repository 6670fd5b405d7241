"""A short name for a value, which changes when the value does and is the same after a restart."""

import hashlib
import json


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
