import re
import signal
import socket
import stat

import psutil
from django_q.tasks import async_task, fetch

from tests.support.server import Server, run_cloudscan, still_running, wait_for


def test_a_first_run_from_start_to_ctrl_c(tmp_path):
    with Server(tmp_path, CLOUDSCAN_SECRET_KEY="") as server:
        server.wait_until_healthy()
        link = re.search(r"/welcome/\S+", server.output)[0]
        assert server.status_of(link) == 200
        for name in (".", "secret_key", "cloudscan.sqlite3"):
            assert not (server.data_dir / name).stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
        processes = psutil.Process(server.process.pid).children(recursive=True)

        server.process.send_signal(signal.SIGINT)

        assert server.process.wait() == 0
    wait_for(lambda: not still_running(processes))
    assert server.output.endswith("Ctrl-C stops it.\n")


def test_each_queue_has_a_worker_of_its_own(server):
    tasks = [
        async_task("os.getpid", cluster=queue, save=True) for queue in (None, "ocr", "training")
    ]

    wait_for(lambda: all(map(fetch, tasks)))

    assert len({fetch(task).result for task in tasks}) == 3


def test_static_files_are_served_and_stored_files_are_not(server):
    files = server.data_dir / "files"
    files.mkdir(exist_ok=True)
    (files / "invoice.pdf").write_text("private")

    assert server.status_of("/static/vendor/pdfjs/wasm/openjpeg.wasm") == 200
    for folder in ("", "/files", "/media", "/static"):
        assert server.status_of(f"{folder}/invoice.pdf") in (302, 404)


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_cloudscan("serve", f"--port={port}", CLOUDSCAN_DATA_DIR=tmp_path)

    assert result.returncode == 1
    assert f"Port {port} is in use" in result.stderr
