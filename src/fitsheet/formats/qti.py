"""qti.zip, in QTI 2.1: an item for each variant of an exercise, and a test that draws one of each exercise."""

from dataclasses import replace
from zipfile import ZipFile

from fitsheet.formats.online import Attachments, identifier, tasks, variant_name
from fitsheet.formats.package import Resource, add_file, add_pieces, spool
from fitsheet.marking.key import Key
from fitsheet.render.dialects import HTML
from fitsheet.render.environment import render
from fitsheet.render.job import Job
from fitsheet.sheets.paper import Paper
from fitsheet.sheets.wording import paragraphs

_MATHML = replace(HTML, inline='<math xmlns="http://www.w3.org/1998/Math/MathML">{}</math>')


def write_paper(job: Job, position: int, paper: Paper) -> None:
    files: dict[str, bytes] = {}
    resources, variant = [], identifier(paper)
    for task in tasks(job, paper):
        name = f"{variant}-{task.posed.number}"
        attachments = Attachments(job, folder=f"{variant}/")
        context = {"name": name, "variant": variant_name(paper), "attachments": attachments}
        item = render("lms/qti-item.xml", job.renderer.templates, _MATHML, task=task, exam=job.exam, **context)
        own = {f"{name}.xml": item.encode(), **attachments.files}
        resources.append(Resource(name, "imsqti_item_xmlv2p1", list(own)))
        files |= own
    spool(job, "qti", position, resources, files)


def finish(job: Job, key: Key) -> None:
    exam, templates = job.exam, job.renderer.templates
    with ZipFile(job.folder / "qti.zip", "w") as package:
        sections = list(zip(*add_pieces(package, job, "qti"), strict=True))
        items = [item for section in sections for item in section]
        test = Resource(
            f"test-{items[0].identifier}", "imsqti_test_xmlv2p1", ["test.xml"], [i.identifier for i in items]
        )
        context = {
            "test": test,
            "sections": sections,
            "instructions": paragraphs(exam.instructions, str, exam.language),
        }
        add_file(package, "test.xml", render("lms/qti-test.xml", templates, _MATHML, exam=exam, **context))
        add_file(package, "imsmanifest.xml", render("lms/manifest.xml", templates, resources=[test, *items], qti2=True))
