"""tantivy, with stored text and snippets: index HOME FOLDER, or search HOME with a query a line."""

import json
import os
import sys
import time

import tantivy

_LIMIT = 20


def index(home: str, folder: str) -> None:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("path", stored=True, tokenizer_name="raw")
    builder.add_text_field("text", stored=True, tokenizer_name="en_stem")
    os.makedirs(home)
    writer = tantivy.Index(builder.build(), home).writer()
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            with open(path, encoding="utf-8") as file:
                writer.add_document(tantivy.Document(path=path, text=file.read()))
    writer.commit()
    writer.wait_merging_threads()


def search(home: str) -> None:
    opened = tantivy.Index.open(home)
    searcher = opened.searcher()
    for line in sys.stdin:
        started = time.perf_counter()
        query = opened.parse_query(line.strip(), ["text"])
        snippets = tantivy.SnippetGenerator.create(searcher, query, opened.schema, "text")
        for _, address in searcher.search(query, _LIMIT).hits:
            snippets.snippet_from_doc(searcher.doc(address)).to_html()
        print(json.dumps({"elapsed_ms": (time.perf_counter() - started) * 1000}))


if __name__ == "__main__":
    if sys.argv[1] == "index":
        index(*sys.argv[2:])
    else:
        search(sys.argv[2])
