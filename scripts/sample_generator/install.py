"""What the tester typed, and what differs from one installation to the next."""

import base64
import hashlib
import json
import uuid
from dataclasses import dataclass

Files = dict[str, bytes]

BUNDLE_ID = "com.example.bank"
HOST = "api.bank.example"
UNIX_TIME = 1_778_260_000
COCOA_TIME = UNIX_TIME - 978_307_200

CANARIES = {
    "password": "FAKE-Otter-Lamp-73!",
    "security-answer": "Wobbly Pangolin",
    "recovery-code": "FAKE-7Q2M-K9XD-4TBW",
    "transfer-memo": "FAKE rent for the moon base",
}
CARD = "4000 0027 6000 3184"
IBAN = "DE39999999990012345678"


def as_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


@dataclass(frozen=True)
class Install:
    """Ids and tokens are hashes of their purpose, so a new one changes no other."""

    version: int
    is_leaky: bool

    def noise(self, purpose: str, count: int) -> bytes:
        return hashlib.shake_128(f"{self.version} {purpose}".encode()).digest(count)

    def uuid(self, purpose: str) -> str:
        return str(uuid.UUID(bytes=self.noise(purpose, 16), version=4)).upper()

    def number(self, purpose: str) -> int:
        return 1_000_000 + int.from_bytes(self.noise(purpose, 2), "big")

    def token(self, purpose: str) -> str:
        return "FAKE" + base64.b64encode(self.noise(purpose, 27), b"Qz").decode()

    def jwt(self, purpose: str) -> str:
        claims = {"iss": "FAKE", "sub": str(self.number("user")), "exp": 4_102_444_800}
        header = {"alg": "HS256", "typ": "JWT"}
        parts = [as_json(header), as_json(claims), self.noise(purpose, 32)]
        return ".".join(base64.urlsafe_b64encode(p).decode().rstrip("=") for p in parts)
