"""Many hypotheses at a few bytes each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.instance_space import InstanceSpace
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints, Words

#: An attribute's number and a constraint on it.
Atom = tuple[int, int]
#: Merging takes many bytes for each bit, so it is done on this many words at a time.
_MERGED_WORDS = 8192
#: Iteration converts rows in batches: few enough to start at once, and enough to be quick.
_BATCH_ROWS = 1024


@dataclass(frozen=True, eq=False)
class Packed:
    """Each row of `words` is a hypothesis: the conjunction of the atoms whose bits are set."""

    language: InstanceSpace
    atoms: Sequence[Atom]
    words: Words

    @classmethod
    def of(cls, language: InstanceSpace, hypotheses: Iterable[Hypothesis]) -> "Packed":
        """From hypotheses other than the empty one."""
        numbers: dict[Atom, int] = {}
        masks = [
            sum(1 << numbers.setdefault(atom, len(numbers)) for atom in h.constraints.items())
            for h in hypotheses
        ]
        return cls(language, list(numbers), bits.from_masks(masks, len(numbers)))

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, index: int) -> Hypothesis:
        return next(iter(self.select(slice(index, index + 1))))

    def __iter__(self) -> Iterator[Hypothesis]:
        for start in range(0, len(self), _BATCH_ROWS):
            for mask in bits.to_masks(self.words[start : start + _BATCH_ROWS]):
                atoms = map(self.atoms.__getitem__, bits.elements(mask))
                yield Hypothesis.of_atoms(self.language, atoms)

    def select(self, rows: slice | Bools | Ints) -> "Packed":
        return replace(self, words=self.words[rows])

    def constraint_counts(self) -> Ints:
        """How many attributes each hypothesis constrains."""
        owner = np.array([at for at, _ in self.atoms], np.int64)
        real = np.flatnonzero([c != self.language[at].any for at, c in self.atoms])
        columns = real[np.argsort(owner[real])]
        starts = np.flatnonzero(np.diff(owner[columns], prepend=-1))
        counts = np.zeros(len(self), np.int64)
        for rows in bits.slices(len(self), len(self.atoms)):
            flags = bits.unpack(self.words[rows], len(self.atoms))[:, columns]
            counts[rows] = np.logical_or.reduceat(flags, starts, axis=1).sum(axis=1)
        return counts

    def empty_rows(self) -> list[int]:
        """The rows that use one attribute only and accept nothing."""
        # Atoms on one attribute are neighbours, so a row's first and last atoms tell whether it
        # uses one attribute only. The padding gives the index -1, for no atom, an owner too.
        owner = np.array([at for at, _ in self.atoms] + [-1] * 64)
        first, last = np.full(len(self), -1), np.full(len(self), -1)
        for offset, word in enumerate(self.words.view(np.uint64).T):
            # The lowest bit is the count of zeros below it, and the highest is a float's exponent.
            # Clearing each bit that has a set bit above it keeps the float from rounding up.
            low = np.bitwise_count(~word & (word - np.uint64(1))).astype(np.int64)
            high = np.frexp(word & ~(word >> np.uint64(1)))[1] - 1
            first = np.where((first < 0) & (word != 0), 64 * offset + low, first)
            last = np.where(word != 0, 64 * offset + high, last)
        suspects = np.flatnonzero((first != last) & (owner[first] == owner[last]))
        return [int(row) for row, h in zip(suspects, self.select(suspects)) if h.is_empty]

    def one_atom_per_attribute(self) -> Iterator["Packed"]:
        """The same hypotheses, in runs, with neighbouring atoms on one attribute made into one."""
        if len({at for at, _ in self.atoms}) == len(self.atoms):
            yield self
            return
        step = max(1, _MERGED_WORDS // self.words.shape[1])
        for start in range(0, len(self), step):
            yield self.select(slice(start, start + step))._merged()

    def _merged(self) -> "Packed":
        """Each round joins the atoms of every run on one attribute in pairs, which halves it."""
        width, atoms = 64 * self.words.shape[1], list(self.atoms)
        rows, numbers = np.divmod(np.flatnonzero(bits.unpack(self.words, width)), width)
        while True:
            owner = np.array([at for at, _ in atoms])[numbers]
            joins = np.append((rows[1:] == rows[:-1]) & (owner[1:] == owner[:-1]), False)
            places = np.arange(len(joins))
            run_start = np.maximum.accumulate(np.where(np.roll(joins, 1), 0, places))
            heads = np.flatnonzero(joins & ((places - run_start) % 2 == 0))
            if not len(heads):
                break
            # Two atoms' numbers go in one integer, so that each distinct pair is joined once.
            pairs, which = np.unique(numbers[heads] << 32 | numbers[heads + 1], return_inverse=True)
            numbers[heads] = len(atoms) + which
            both = [(atoms[pair >> 32], atoms[pair & 0xFFFFFFFF]) for pair in pairs.tolist()]
            atoms += [(at, first & second) for (at, first), (_, second) in both]
            rows, numbers = np.delete(rows, heads + 1), np.delete(numbers, heads + 1)
        used = sorted(np.flatnonzero(np.bincount(numbers)).tolist(), key=lambda n: atoms[n][0])
        place = np.zeros(len(atoms), np.int64)
        place[used] = np.arange(len(used))
        words = bits.from_pairs(rows, place[numbers], len(self), len(used))
        return Packed(self.language, [atoms[number] for number in used], words)
