"""HTTPS, and sign-in through an OpenID Connect provider that the test runs on loopback."""

import base64
import hashlib
import json
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect


def openssl(*arguments, given=None):
    return subprocess.run(["openssl", *arguments], input=given, capture_output=True, check=True).stdout


def encoded(data):
    return (
        base64.urlsafe_b64encode(data if isinstance(data, bytes) else json.dumps(data).encode())
        .decode()
        .rstrip("=")
    )


class Provider(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, body, status=200, media="application/json"):
        self.send_response(status)
        self.send_header("content-type", media)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def do_GET(self):
        it, url = self.server, urlsplit(self.path)
        if url.path == "/authorize":
            it.asked = dict(parse_qsl(url.query))
            back = f"{it.asked['redirect_uri']}?{urlencode({'code': 'c', 'state': it.asked['state']})}"
            self.answer(f'<a href="{back}">Allow</a>', media="text/html")
        elif url.path == "/keys":
            modulus = openssl("rsa", "-in", it.keys[0], "-noout", "-modulus").decode().strip().split("=")[1]
            self.answer({"keys": [{"kty": "RSA", "e": "AQAB", "n": encoded(bytes.fromhex(modulus))}]})
        else:
            places = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            self.answer(
                {name: f"{it.issuer}/{path}" for name, path in places.items()}
                | {
                    "issuer": it.issuer,
                    "response_types_supported": ["code"],
                    "subject_types_supported": ["public"],
                }
                | {"id_token_signing_alg_values_supported": ["RS256"]}
            )

    def do_POST(self):
        it, form = self.server, dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        is_ours = self.headers["authorization"] == f"Basic {base64.b64encode(b'affiant:s3cret').decode()}"
        if (
            not is_ours
            or encoded(hashlib.sha256(form["code_verifier"].encode()).digest()) != it.asked["code_challenge"]
        ):
            return self.answer({"error": "invalid_grant"}, 400)
        now = int(time.time())
        claims = {
            "iss": it.issuer,
            "aud": "affiant",
            "sub": "7",
            "iat": now,
            "exp": now + 300,
            "nonce": it.asked["nonce"],
        }
        claims |= {"email": "Vera@example.org", "email_verified": True} | it.claims
        signed = f"{encoded({'alg': 'RS256'})}.{encoded(claims)}"
        signature = openssl("dgst", "-sha256", "-sign", it.keys[claims.get("key", 0)], given=signed.encode())
        return self.answer(
            {"access_token": "a", "token_type": "Bearer", "id_token": f"{signed}.{encoded(signature)}"}
        )


@pytest.fixture
def provider(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        # By this name it is another site than the app, as a real provider is.
        server.issuer, server.claims = f"http://localhost:{server.server_port}", {}
        server.keys = [tmp_path / "own.pem", tmp_path / "other.pem"]
        for key in server.keys:
            openssl("genrsa", "-out", key, "2048")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_only_a_true_token_for_an_account_signs_in_over_https(app, browser, provider):
    certificate = app.folder / "certificate.pem"
    openssl("req", "-x509", "-key", provider.keys[1], "-subj", "/CN=127.0.0.1", "-out", certificate)
    app.run("account", "add", "ines", "--role", "admin", given="a long password\n")
    app.run("account", "add", "vera@example.org", "--role", "viewer", "--no-password")
    with pytest.raises(subprocess.CalledProcessError) as wrong:
        app.run("serve", "--port", "0", "--tls-cert", certificate, "--tls-key", provider.keys[0])
    assert "not a certificate and its key" in wrong.value.stderr
    app.stop()
    app.env["AFFIANT_OIDC_SECRET"] = "s3cret"
    app.start(
        "--tls-cert",
        certificate,
        "--tls-key",
        provider.keys[1],
        "--oidc-issuer",
        provider.issuer,
        "--oidc-client",
        "affiant",
    )
    assert app.url.startswith("https://")
    page = browser.new_page(base_url=app.url, ignore_https_errors=True)

    def sign_in(**claims):
        provider.claims = claims
        page.goto("/account")
        page.get_by_role("link", name="Use your organisation's account").click()
        page.get_by_role("link", name="Allow").click()

    for claims, words in [
        ({"key": 1}, "not accepted"),
        ({"aud": "another"}, "not accepted"),
        ({"nonce": "replayed"}, "not accepted"),
        ({"exp": 1}, "not accepted"),
        ({"email_verified": False}, "no verified e-mail address"),
        ({"email": "stranger@example.org"}, "has no account here"),
    ]:
        sign_in(**claims)
        expect(page.locator(".lead")).to_contain_text(words)
    page.goto("/login/callback?code=c&state=forged")
    expect(page.locator(".lead")).to_contain_text("not begun in this browser")
    assert (
        page.request.post("/api/v1/session", data={"name": "vera@example.org", "password": ""}).status == 401
    )

    sign_in()
    expect(page.get_by_text("signed in as vera@example.org, with the role viewer")).to_be_visible()
    assert [(it["name"], it["secure"]) for it in page.context.cookies()] == [("affiant_session", True)]
    page.close()
