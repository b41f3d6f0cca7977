"""`rules`, and what `predict` and `export` do when DATA is a model."""

import sys
from argparse import Namespace
from collections.abc import Collection
from dataclasses import fields, replace

from csp_vs.api.rule_model import RuleModel, labelled_csv
from csp_vs.cli.arguments import refuse
from csp_vs.cli.common import open_data, reading_options, require_suffix, require_table
from csp_vs.cli.status import DONE, notice, remark
from csp_vs.formats.models.loading import read_model
from csp_vs.formats.options import Options
from csp_vs.formats.source import Source
from csp_vs.render.rules import predictions_json, predictions_text
from csp_vs.runtime.budget import budget
from csp_vs.runtime.files import write_text


def rules(args: Namespace) -> int:
    # Applying a model needs no learner, so only this command loads one.
    from csp_vs.api.rules import rules as find_rules

    require_suffix(args.out, ".json", "JSON (`export` turns it into other formats)")
    with budget(args.timeout, args.jobs):
        source = require_table(open_data(args))
        model = find_rules(source, top=args.top, smallest=args.smallest, **reading_options(args))
    for note in model.saved.origin.notes:
        remark(note)
    if args.out:
        model.save(args.out)
        notice(f"wrote {args.out}")
    sys.stdout.writelines(model.saved.json_text() if args.json else [f"{model}\n"])
    return DONE


def load(args: Namespace, source: Source, honoured: Collection[str] = ()) -> RuleModel:
    """The model in DATA. Options for reading a table are refused, but for those `honoured`."""
    model = RuleModel(read_model(source))
    for field in fields(Options):
        if field.name not in honoured:
            refuse(args, f"--{field.name.replace('_', '-')}", "to a saved model")
    return model


def predict(args: Namespace, source: Source) -> int:
    model = load(args, source, honoured=("encoding", "missing", "case"))
    for option in ("--votes", "--reasons", "--errors"):
        refuse(args, option, "to a saved model")
    require_suffix(args.out, ".csv", "CSV")
    language = model.saved.rules.language
    marks = (*language.spelling.missing, *(args.missing or ()))
    case = args.case if "case" in args.given else language.spelling.case
    respelled = replace(language, spelling=replace(language.spelling, missing=marks, case=case))
    reader = replace(model.saved, rules=replace(model.saved.rules, language=respelled))
    instances = reader.read_instances(args.instances, args.encoding)
    found = model.predict(instances)
    if args.out:
        assert instances.table is not None, "the reader keeps the table of its instances"
        write_text(args.out, labelled_csv(instances.table, found))
        notice(f"wrote {args.out}")
    if args.json:
        sys.stdout.write(predictions_json(found))
    elif not args.out:
        sys.stdout.write(predictions_text(found))
    return DONE
