"""Small files, as other programs save them."""

import csv
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq


def delimited(rows, **options):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **options}).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def parquet(rows, **classes):
    """With `classes`, as Hugging Face's `Dataset.to_parquet` writes it."""
    content = io.BytesIO()
    features = {column: {"names": names, "_type": "ClassLabel"} for column, names in classes.items()}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})} if classes else None
    pq.write_table(pa.Table.from_pylist(rows, metadata=metadata), content, compression="zstd")
    return content.getvalue()


def tabbed(rows):
    """As corpora are, with no quoting."""
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def save(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
