import nbformat
from nbclient import NotebookClient

import frontrace

OPTUNAS_LINES = 11


def test_the_notebook_runs_twice_and_writes_no_file(tmp_path):
    path = frontrace.write_example("notebook", tmp_path)
    notebook = nbformat.read(path, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert sum(bool(line) for cell in cells for line in cell.source.splitlines()) <= OPTUNAS_LINES
    again = f"{cells[0].source}\n{cells[1].source.splitlines()[-1]}\n{cells[3].source}\n"
    notebook.cells.append(nbformat.v4.new_code_cell(again + "len(archive.choices())"))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        output.data.get("text/html", output.data["text/plain"])
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        if output.output_type == "execute_result"
    ]
    result, question, runs, choices = shown
    assert "pop_size" in result and "<img" in question and "n_offsprings" in runs
    assert choices == "1"
    assert list(tmp_path.iterdir()) == [path]
