"""The app where operators put it: under other names, behind nginx, and in another site's frame."""

import http.client
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from types import SimpleNamespace

import psutil
import pytest
import trustme
from playwright.sync_api import expect

from nameclf import Classifier
from nameclf.server.hosting import Hosting
from nameclf.server.launcher import invitation
from tests.browsing import APP, SHARE, STREAMLIT, Server, Tab, free_port
from tests.conftest import require
from tests.helpers import ROOT, until

NGINX = shutil.which("nginx", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
RECIPE = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.S)[1]
LIMITED = "deleted 24 hours after your last visit"


@contextmanager
def nginx(folder, port, locations):
    """With TLS, for any host name."""
    require(NGINX, "nginx is not installed")
    trustme.CA().issue_cert("demo.test").private_key_and_cert_chain_pem.write_to_path(
        folder / "tls.pem"
    )
    scratch = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; events {{}}
        http {{ access_log off; {scratch} server {{
            listen 127.0.0.1:{port} ssl; ssl_certificate tls.pem; ssl_certificate_key tls.pem;
            {locations}
        }} }}"""
    )
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            until(lambda: process.poll() or psutil.Process(process.pid).net_connections())
            yield
        finally:
            process.terminate()


def test_behind_nginx_under_a_path_and_in_a_frame(home, arrive, tmp_path, toy_file):
    port = free_port()
    public, blog, stranger = (
        f"https://{host}.test:{port}" for host in ("demo", "blog", "stranger")
    )
    command = (*STREAMLIT, "--server.baseUrlPath=names")
    server = Server(home, command, "--server.port", NAMECLF_EMBED_IN=blog)
    framing = f"""location = /post {{ default_type text/html;
        return 200 '<iframe src="{public}/names/data" width=1300 height=1200></iframe>'; }}"""
    with server, nginx(tmp_path, port, RECIPE.replace("8501", str(server.port)) + framing):
        server.url, server.also = f"{public}/names", (blog, stranger)
        owner = arrive(server, ignore_https_errors=True).open("data", owner=True)
        assert owner.sees("Owner's workspace").page.url == f"{public}/names/data"
        owner.upload(toy_file).sees("450").go("Train").train("mlp 1")
        assert Classifier.load(owner.download("Download the model").path()).rank("Zubarov")
        owner.traces("monitor")  # so the stage found its routes under the path
        owner.click("Present").sees(re.compile(f"^{public}/names$"))
        owner.page.keyboard.press("Escape")
        owner.page.get_by_test_id("stTopNavLink").filter(has_text="Predict").click()
        until(lambda: owner.poll() is False)  # the route is found under the path
        owner.page.goto(f"{public}/names?token={server.token}&name=Zubarov")
        expect(owner.page.locator(".answer")).to_contain_text("Russian")
        assert owner.page.url.partition("&model=")[0] == f"{public}/names/?name=Zubarov"
        cookies = owner.page.context.cookies(f"{public}/names/")
        assert "/names" in [each["path"] for each in cookies if "owner" in each["name"]]

        visitor = arrive(server, ignore_https_errors=True)
        for visit in ("first", "again"):
            visitor.page.goto(f"{blog}/post")
            framed = Tab(visitor.page.locator("iframe").element_handle().content_frame(), server)
            if visit == "first":
                framed.ready().upload(toy_file)
            framed.ready().sees("toy.csv").sees("450")
        framed.click("Your private workspace").sees(LIMITED).sees("Limits: 3 minutes")

        with visitor.page.expect_console_message(lambda said: "frame-ancestors" in said.text):
            visitor.page.goto(f"{stranger}/post")
    assert "Traceback" not in server.log()


def test_the_command_serves_its_public_url_behind_a_proxy_that_hides_the_host(
    home, arrive, tmp_path
):
    public = f"https://demo.test:{(port := free_port())}/names"
    server = Server(home, (*APP, *SHARE, "--public-url", public))
    bare = re.sub(r".*(Host|X-Forwarded).*", "", RECIPE).replace("8501", str(server.port))
    with server, nginx(tmp_path, port, bare):
        server.url = public
        assert f"{public}/?token={server.token}" in server.log()
        arrive(server, ignore_https_errors=True).open(owner=True).sees("Owner's workspace")


def test_streamlit_run_has_no_limits_until_others_can_reach_it(home, arrive):
    with Server(home, STREAMLIT, "--server.port") as server:
        assert {c.laddr.ip for c in psutil.Process(server.process.pid).net_connections()} == {
            "127.0.0.1"
        }
        local = arrive(server).open("data").click("English or Spanish")
        local.click("Your private workspace").sees("tied to this browser")
        assert local.page.get_by_text(re.compile(f"Limits:|{LIMITED}")).count() == 0
        server.url, server.also = f"http://demo.test:{server.port}", (server.url,)
        remote = arrive(server).open().fill("Type a name", "Nakamura").sees("Japanese")
        remote.click("Your private workspace").sees(LIMITED).sees("Limits:")
        local.page.reload()
        local.ready().click("Your private workspace").sees("Limits:")
        assert local.page.get_by_text(LIMITED).count() == 0  # work begun before then is kept
        assert status(server, "PUT", "/_stcore/upload_file/a/b", **{"Content-Length": 2**28}) == 413


def status(server, method="GET", path="/", **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.request(method, path, headers=headers)
        return connection.getresponse().status


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Host": "rebound.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "https://a.test", "X-Forwarded-Host": "b.test"}, 403),
        ({"Origin": "https://a.test", "X-Forwarded-Host": "a.test"}, 200),
        ({"Origin": "http://localhost:1", "Host": "localhost"}, 403),
        (
            {"Origin": "http://localhost:1", "Host": "localhost", "X-Forwarded-For": "127.0.0.1"},
            200,
        ),
    ],
)
def test_which_origins_and_hosts_are_its_own(unshared, headers, expected):
    assert status(unshared, **headers) == expected
    assert status(unshared, path="/pulse-due?ticket=unknown", **headers) == expected


@pytest.fixture(scope="module")
def unshared(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("unshared")) as server:
        yield server


def test_two_apps_on_one_host_each_keep_their_owner(server, unshared, arrive):
    server.also = (unshared.url,)
    tab = arrive(server).open(owner=True)
    Tab(tab.page, unshared).open(owner=True).sees("Owner's workspace")
    tab.open().sees("Owner's workspace")


def test_the_owner_can_upload_a_model_of_over_200_mb(server, arrive, toy, tmp_path):
    Classifier(buckets=2**20, width=52, epochs=1, patience=0).fit(toy).save(
        tmp_path / "large.nameclf"
    )
    assert (tmp_path / "large.nameclf").stat().st_size > 205 * 2**20
    tab = arrive(server).open("data", owner=True).sees("200MB per file").go("Evaluate")
    tab.tab("Model file").sees("1GB per file").upload(tmp_path / "large.nameclf").sees(
        "came as a file"
    )


def test_every_network_is_offered_with_virtual_ones_last(monkeypatch):
    adapters = {
        "lo": "127.0.0.1", "utun3": "10.8.0.2", "vEthernet (WSL)": "172.20.0.1", "Wi-Fi": "192.0.2.7",
        "unplugged": "192.0.2.8", "no lease": "169.254.1.1",
    }  # fmt: skip
    up = {name: SimpleNamespace(isup=name != "unplugged") for name in adapters}
    found = {
        name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in adapters.items()
    }
    monkeypatch.setattr(psutil, "net_if_stats", lambda: up)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: found)
    assert invitation(Hosting("0.0.0.0", 80, "/n").join_links()).splitlines()[1:] == [
        "  http://192.0.2.7:80/n  (Wi-Fi)",
        "  http://10.8.0.2:80/n  (utun3)",
        "  http://172.20.0.1:80/n  (vEthernet (WSL))",
    ]
    assert [Hosting(address, 80).is_public for address in ("::", "192.0.2.7", "::1")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("entry", ["app", "nameclf.server.launcher"])
def test_the_server_chooses_its_allocator_before_arrow_loads(entry):
    code = f"import {entry}, pyarrow; print(pyarrow.default_memory_pool().backend_name)"
    clean = {name: value for name, value in os.environ.items() if not name.startswith("ARROW")}
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=clean, text=True)
        == "system\n"
    )
