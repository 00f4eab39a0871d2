"""`nameclf train`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from nameclf.cli import terminal
from nameclf.cli.options import (
    Data,
    Encoding,
    Header,
    HeaderLine,
    Json,
    LabelColumn,
    Sheet,
    SplitColumn,
    Surname,
    TextColumn,
    WeightColumn,
    check_destination,
    pairs,
)
from nameclf.cli.reading import expanded, file_choices, load
from nameclf.cli.terminal import print_json
from nameclf.errors import NameclfError, StorageError

if TYPE_CHECKING:
    from nameclf.analysis.growth import Growth
    from nameclf.data import Dataset
    from nameclf.model.blend import Model
    from nameclf.workspace.runs import Run


def train(
    data: Data,
    model: Annotated[
        str, Option(description="mlp, rnn, linear, cnn, embedding, ensemble or textbook-*.")
    ] = "mlp",
    seed: Annotated[
        int, Option(ge=0, le=2**32 - 1, description="The same seed gives the same model.")
    ] = 0,
    vectors: Annotated[
        Path | None, Option(description="Pretrained GloVe, word2vec or fastText vectors.")
    ] = None,
    out: Annotated[Path | None, Option(description="Also save the model to this file.")] = None,
    changes: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", description="Change a setting; repeat for more."),
    ] = None,
    with_curve: Annotated[
        bool, Option("--learning-curve", description="Also find whether more rows would help.")
    ] = False,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    split_column: SplitColumn = None,
    weight_column: WeightColumn = None,
    sheet: Sheet = None,
    header: Header = None,
    header_line: HeaderLine = None,
    encoding: Encoding = None,
    surname: Surname = None,
    as_json: Json = False,
) -> None:
    """Train a model. The run also appears in the app. Ctrl-C keeps the best model so far."""
    from nameclf.settings import parsed
    from nameclf.training import encoders
    from nameclf.training.presets import preset

    preset(model)
    settings = {name: parsed(name, value) for name, value in pairs(changes, "--set").items()}
    if vectors:
        settings["vectors"] = str(vectors.absolute())
    if out:
        check_destination(out, [*expanded(data), str(vectors)])
    choices = file_choices(sheet, header, header_line, encoding)
    dataset, taken = load(
        data, choices, text_column, label_column, split_column, weight_column, surname
    )
    if not as_json:
        terminal.show_reading(dataset, taken)
    terminal.show_skipped(dataset)
    if settings.get("start") == "sentences":  # so that its bar does not cross the run's
        encoders.sentence_encoder(may_download=True)
    run = _train_and_keep(dataset, model, seed, settings, out)
    result, scores = run.result, run.result.scores
    if not as_json:
        terminal.show_training(run.name, result, out)
        return terminal.show_growth(_growth(run)) if with_curve else None
    growth = _growth(run) if with_curve else None
    return print_json(
        model=model,
        seconds=result.seconds,
        test=scores and scores.to_json(),
        start=result.start and vars(result.start),
        learning_curve=growth
        and {
            "verdict": growth.verdict,
            "curve": growth.curve.to_dict("records"),
            "classes": growth.classes.to_dict("records"),
        },
        notes=result.notes,
        read=taken.to_json() | {"notes": dataset.notes},
    )


def _train_and_keep(
    data: Dataset, preset: str, seed: int, settings: dict[str, Any], out: Path | None
) -> Run:
    """The workspace and `out` each get the model, even if the other's disk is full."""
    from nameclf.model import modelfile
    from nameclf.workspace.execution import execute
    from nameclf.workspace.store import Workspace

    workspace = Workspace.owners()
    run, claim = workspace.add_run(workspace.add_data(data), preset, seed, settings)
    trained: list[Model] = []
    try:
        with terminal.progress(f"Training {preset}") as watch:
            execute(run, watch, trained.append)
    except NameclfError as error:
        run.delete()  # the message says all that there is to keep
        if not (trained and out):
            raise
        modelfile.save(trained[0], out)
        raise StorageError(f"The model is in {out}, but not in your workspace. {error}") from error
    finally:
        claim.release()
    if out:
        try:
            modelfile.save(trained[0], out)
        except StorageError as error:
            raise StorageError(f"{error} The model is in your workspace, as {run.name}.") from error
    return run.again()


def _growth(run: Run) -> Growth:
    from nameclf.workspace import results
    from nameclf.workspace.execution import execute
    from nameclf.workspace.store import Workspace

    asked = run.request
    check, claim = Workspace.owners().add_run(
        run.data, asked.model, asked.seed, asked.settings, "The learning curve", run.id, True
    )
    try:
        with terminal.progress("Drawing the learning curve") as watch:
            execute(check, watch)
    finally:
        claim.release()
    return results.growth(check)
