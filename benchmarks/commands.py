"""Start-up of the commands, `extract` on many files, import and labelling.

    python -m benchmarks.commands

Times by the clock need an idle machine.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import bench
from extraction.features import describe
from extraction.ubl import to_ubl
from training.answers import AnswerKey
from training.generator.pdf import to_pdf
from training.labelling import label

FILES, STARTS = 200, 3


def start_up(invoice: Path) -> None:
    for command in (["--help"], ["extract", "--help"], ["export"], ["extract", invoice]):
        cost = min(bench.cost_of(*command) for _ in range(STARTS))
        print(f"cloudscan {' '.join(map(str, command)).replace(str(invoice), 'FILE')}: {cost}")


def extract(files: list[Path]) -> None:
    one, every = bench.cost_of("extract", "--jobs=1", *files), bench.cost_of("extract", *files)
    print(f"extract, {FILES} files, one core: {one}")
    print(f"extract, {FILES} files, all cores: {every}: {one.seconds / every.seconds:.1f} times")


def main() -> None:
    invoices = list(bench.invoices(FILES))
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{index}.pdf") for index in range(FILES)]
        for file, each in zip(files, invoices, strict=True):
            file.write_bytes(to_pdf(each.document))
            file.with_suffix(".xml").write_bytes(to_ubl(each.invoice))
        bench.cost_of("migrate")
        start_up(files[0])
        extract(files)
        print(f"import_accepted, {FILES} PDFs with UBL: {bench.cost_of('import_accepted', folder)}")

    cases = [(describe(each.document), AnswerKey.of(each.invoice)) for each in invoices]
    started = time.process_time()
    for case in cases:
        label(*case)
    print(f"Labelling: {1000 * (time.process_time() - started) / FILES:.1f} ms of CPU an invoice")


if __name__ == "__main__":
    main()
