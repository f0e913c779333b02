from email.message import EmailMessage
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile


def zipped(files, compression=ZIP_DEFLATED):
    with ZipFile(buffer := BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def mail(files, subject="Your invoice"):
    message = EmailMessage()
    message["From"], message["Subject"] = "billing@supplier.example", subject
    message.set_content("Please find it attached.")
    for name, content in files.items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message
