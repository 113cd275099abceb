"""What the bank's app leaves behind after a sign-in and one transfer."""

import base64
import hashlib
import zlib

from . import plists, stores
from .databases import database
from .install import (
    BUNDLE_ID,
    CANARIES,
    CARD,
    HOST,
    IBAN,
    UNIX_TIME,
    Files,
    Install,
    as_json,
)
from .keychain import openssl
from .screen import snapshot
from .url_cache import Exchange, url_cache


def container(install: Install) -> Files:
    metadata = {"MCMMetadataIdentifier": BUNDLE_ID, "MCMMetadataContentClass": 2}
    files = {
        ".com.apple.mobile_container_manager.metadata.plist": plists.binary(metadata)
    }
    for part in (
        _requests,
        _preferences,
        _web_view,
        _transfers,
        _log,
        _analytics,
        _screen,
        _typing,
        _vault,
    ):
        files |= part(install)
    return files


def _requests(install: Install) -> Files:
    api = f"https://{HOST}/v1"
    exchanges = [
        Exchange(f"{api}/config", {"passwordMinLength": 12, "maintenance": False}),
        Exchange(f"{api}/rates?base=EUR", {"USD": 1.08, "GBP": 0.86}),
    ]
    if install.is_leaky:
        account = f"{api}/accounts/{install.number('account')}"
        signed = {"Authorization": f"Bearer {install.jwt('access')}"}
        login = {"username": "pat", "password": CANARIES["password"]}
        exchanges += [
            Exchange(f"{api}/login", {"status": "ok"}, posted=login),
            Exchange(account, {"iban": IBAN, "balance": 1204.5}, headers=signed),
            Exchange(f"{account}/limits", {"daily": 500}, headers=signed),
        ]
    return url_cache(f"Library/Caches/{BUNDLE_ID}/Cache.db", exchanges)


def _preferences(install: Install) -> Files:
    values: dict[str, object] = {
        "appVersion": f"{install.version}.0",
        "didShowFaceIDPrompt": True,
        "needs_password": False,
        "pinnedTab": "accounts",
    }
    if install.is_leaky:
        session = {"name": "pat", "refreshToken": install.token("refresh")}
        values["session"] = plists.archived("BankSession", session)
        values["isPinRequired"] = True
        if install.version == 1:
            values["userPIN"] = "739154"
    return {f"Library/Preferences/{BUNDLE_ID}.plist": plists.binary(values)}


def _web_view(install: Install) -> Files:
    cookies, items = {"locale": "en-GB"}, {"theme": "dark"}
    if install.is_leaky:
        cookies["sessionid"] = install.token("cookie")
        items["chat"] = as_json({"accessToken": install.token("chat")}).decode()
    folder = "Library/WebKit/WebsiteData/LocalStorage"
    jar = stores.cookie_jar(".bank.example", cookies)
    return {
        "Library/Cookies/Cookies.binarycookies": jar,
        **stores.local_storage(
            f"{folder}/https_help.bank.example_0.localstorage", items
        ),
    }


def _transfers(install: Install) -> Files:
    memo = CANARIES["transfer-memo"] if install.is_leaky else "Cancelled"
    rows = [(1, 1250, "Lunch"), (2, 90_000, memo), (3, 4999, "Electricity")]
    return database(
        "Library/Application Support/Transfers.sqlite",
        "CREATE TABLE draft(id INTEGER PRIMARY KEY, cents INTEGER, memo TEXT)",
        {"draft": rows},
        then="DELETE FROM draft WHERE id = 2",
    )


def _log(install: Install) -> Files:
    messages = ["launched", "GET /v1/config 200", "signed in", "entered background"]
    if install.is_leaky:
        messages.insert(3, f"transfer approved auth_token={install.token('transfer')}")
    day = f"2026-05-{7 + install.version:02}"
    text = "".join(
        f"{day} 17:06:{40 + second}.120 Bank[412:9001] {message}\n"
        for second, message in enumerate(messages)
    )
    return {f"Library/Caches/Logs/bank-{day}.log": text.encode()}


def _analytics(install: Install) -> Files:
    """Version 2 adds a library that queues events; at first it records whole forms."""
    if install.version < 2:
        return {}
    event: dict[str, object] = {"event": "form_submitted", "time": UNIX_TIME}
    if install.is_leaky:
        event["inputs"] = ["pat", CANARIES["password"]]
    payload = base64.b64encode(zlib.compress(as_json(event))).decode()
    path = f"Library/Application Support/Analytics/{install.uuid('batch')}.json"
    return {path: as_json({"batch": [payload]})}


def _vault(install: Install) -> Files:
    """The app encrypts its payees, and keeps the key in the next file."""
    if not install.is_leaky:
        return {}
    key, iv = install.noise("vault key", 32), install.noise("vault iv", 16)
    plain = as_json({"payees": [{"label": "Landlord", "iban": IBAN}]})
    padding = 16 - len(plain) % 16
    blocks = plain + bytes([padding]) * padding
    folder = "Library/Application Support/Vault"
    return {
        f"{folder}/payees.bin": iv
        + openssl("aes-256-cbc", key, blocks, "-iv", iv.hex()),
        f"{folder}/k": key,
    }


def _screen(install: Install) -> Files:
    state, picture = {"screen": "accounts"}, snapshot()
    if install.is_leaky:
        state = {"screen": "security", "answerField": CANARIES["security-answer"]}
        rows = [
            ("CARD HOLDER", "PAT SAMPLE"),
            ("CARD NUMBER", CARD),
            ("YOUR BALANCE", "1204.50 EUR"),
            ("LAST PAYMENT", "12.50 EUR"),
        ]
        picture = snapshot("EXAMPLE BANK", rows)
    saved = f"Library/Saved Application State/{BUNDLE_ID}.savedState"
    snapshots = f"Library/SplashBoard/Snapshots/sceneID_{BUNDLE_ID}-default"
    activity = plists.archived("BankScreenState", state)
    return {
        f"{saved}/{install.uuid('scene')}/data.data": plists.xml(
            {"CanvasRestorationUserActivityUserInfoDataKey": activity}
        ),
        f"{snapshots}/{install.uuid('snapshot')}@2x.png": picture,
    }


def _typing(install: Install) -> Files:
    """A device keeps these for all apps, outside any container."""
    words, copied = ["electricity", "lunch", "thanks"], "Branch opens at nine"
    if install.is_leaky:
        words += CANARIES["security-answer"].lower().split()
        copied = CANARIES["recovery-code"]
    board = hashlib.sha1(b"com.apple.UIKit.pboard.general").hexdigest()
    item = install.noise("copied item", 20).hex()
    return {
        "Library/Keyboard/en-dynamic.lm/dynamic-lexicon.dat": stores.lexicon(words),
        f"Library/Caches/com.apple.Pasteboard/{board}/{item}": copied.encode(),
    }
