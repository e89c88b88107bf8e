"""The constants of the default model. `docs/ranking.md` has the formulas that they go into.

BM25's are in `index/bm25.py`, as the thesaurus is learned with them, and each field's prominence
is in `schema.py`.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Parameters:
    # Degrees of evidence
    floor: float = 0.15  # so that one missing word of several does not zero a component
    mention: float = 0.45  # the least for having the word, shared among a component's terms
    opening_prominence: float = 0.6
    extension_prominence: float = 0.1
    folder_prominence: float = 0.5  # this and the next: for a part of its name, and for all
    whole_folder_prominence: float = 0.75
    # What a document loses for having only another form of the word, if that is the only term.
    near_form_penalty: float = 0.15
    far_form_penalty: float = 0.7
    part_penalty: float = 0.3  # for having it only as part of a longer word, in any query
    piece_degree: float = 0.3  # for a short piece of a name
    spelling_weight: float = 0.9  # of the likeliest word for a mistyped one
    other_spelling_weight: float = 0.6
    link_weight: float = 0.7
    expansion_ceiling: float = 0.45  # linked words never give more than a mention

    taught_weight: float = 0.9  # times the strength, for a word that the user has linked
    similar_mark: float = 0.8  # for a file that was marked for a query as good as the same
    similar_query: float = 0.72  # the cosine from which another query counts at all
    rejected_share: float = 0.1  # of its evidence, for a file that was marked as not relevant

    # Meaning
    candidates: int = 600  # chunks
    chunk_penalty: float = 0.045  # times ln(chunks), for one past the opening
    opening_share: float = 0.45  # of a document's cosine, beside its best chunk's…
    opening_loss: float = 0.1  # …which loses at most so much by it
    least_cosine: float = 0.1  # closeness rises from 0 here
    cosine_headroom: float = 0.2  # so that the best of poor matches is not close
    meaning_weight: float = 0.6
    mention_with_meaning: float = 0.05  # in place of `mention`
    unvouched_word: float = 0.4  # this and the next: the share that is left at a closeness of 0
    unvouched_expansion: float = 0.2
    vouched_words: float = 2  # more words than these vouch for each other, and lose less
    general_words: int = 4  # a query with more words takes no general links

    # A term's weight
    stop_word_weight: float = 0.01
    burstiness_cap: float = 4  # occurrences in one document
    burstiness_prior: float = 2  # as if so many occurrences were in each of…
    burstiness_prior_docs: int = 5  # …so many more documents

    # Pseudo-relevance feedback
    feedback_docs: int = 20
    feedback_terms: int = 30
    feedback_sharpness: float = 5.0  # how fast a document's weight falls with its score
    feedback_total: float = 6.0  # the sum of the terms' strengths
    feedback_cap: float = 0.9  # on each strength

    # Strong results: by what the user has taught
    strong_link: float = 0.4  # the least weight of a linked word that counts as the term
    strong_mark: float = 0.4
    # by meaning
    strong_cosine: float = 0.403  # with what its words add, and less what its length takes
    support_weight: float = 0.2
    full_support: float = 0.6
    length_penalty: float = 0.1  # times ln(length / short_length)…
    length_loss: float = 0.05  # …up to this
    short_length: float = 55  # words
    strong_gap: float = 0.3  # how far below the best cosine, as a share of its height above…
    strong_gap_from: float = 0.2  # …this
    # by words
    strong_grade_share: float = 0.3  # of the best grade
    strong_share: float = 0.7  # of the terms' weight, or if that is less…
    strong_weight: float = 0.9  # …so much times its square root
    strong_relation: float = 0.1
    strong_context: float = 0.3  # with the related words, and only among…
    few_files: int = 120  # …so few
    plausible_cosine: float = 0.33  # without it, no words will do if meaning has a say

    # The cut-off, as a share of the best grade
    cutoff_min: float = 0.1
    cutoff_max: float = 0.22
    cutoff_chance: float = 1.1  # over √N: among few files, words meet by chance more often
    cutoff_best_grade: float = 0.7  # the best grade counts as at most this


DEFAULTS = Parameters()
