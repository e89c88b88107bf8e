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

    # Teaching
    taught_weight: float = 0.9  # times the strength, for a word that the user has linked
    similar_mark: float = 0.95  # the most for a file that was marked for another query
    similar_query: float = 0.72  # the least cosine of such a query
    same_query: float = 0.86  # the cosine at which it counts in full
    rejected_share: float = 0.1  # of its evidence, for a file that was marked as not relevant

    # A document's cosine with a topic
    candidates: int = 600  # chunks
    chunk_penalty: float = 0.045  # times ln(chunks), for a chunk past the opening
    scant_penalty: float = 0.15  # a few words are close to anything that has one of them
    scant_tokens: int = 20  # an opening of so many has no such penalty
    opening_share: float = 0.45  # beside the best chunk's
    opening_loss: float = 0.1  # the most that a far opening costs

    # Meaning as evidence
    least_cosine: float = 0.1  # closeness rises from 0 here
    cosine_headroom: float = 0.2  # so that the best of poor matches is not close
    meaning_weight: float = 0.6
    mention_with_meaning: float = 0.05  # in place of `mention`
    rare_mention: float = 0.55  # likewise, for a rare name or technical word
    rare_docs: int = 5  # the most that such a word is in
    unvouched_word: float = 0.4  # this and the next: the share that is left at a closeness of 0
    unvouched_expansion: float = 0.2
    vouched_words: float = 2  # more words than these vouch for each other, and lose less
    general_words: int = 4  # a query with more takes no general links, and has no rare words

    # A term's weight
    stop_word_weight: float = 0.01
    burstiness_cap: int = 4  # occurrences in one document
    burstiness_prior: float = 2  # as if so many occurrences were in each of…
    burstiness_prior_docs: int = 5  # …so many more documents

    # Pseudo-relevance feedback
    feedback_docs: int = 20
    feedback_terms: int = 30
    feedback_sharpness: float = 5.0  # how fast a document's weight falls with its score
    feedback_total: float = 6.0  # the sum of the terms' strengths
    feedback_cap: float = 0.9  # on each strength

    # Strong by teaching
    strong_link: float = 0.4  # the least weight of a linked word that counts as the term
    strong_mark: float = 0.4

    # Strong by meaning. A term's support is the cosine of the chunk's nearest word.
    strong_cosine: float = 0.403  # for the cosine plus the weighted support
    support_weight: float = 0.2
    full_support: float = 0.6  # more adds nothing
    length_penalty: float = 0.1  # off the cosine, times ln(length / short_length)
    short_length: float = 55  # words
    length_loss: float = 0.05  # the most that this takes
    strong_gap: float = 0.3  # allowed below the best cosine, times (best − strong_gap_from)
    strong_gap_from: float = 0.2

    # Strong by words
    strong_grade_share: float = 0.3  # of the best grade
    plausible_cosine: float = 0.33  # needed too, where meaning has a say
    strong_share: float = 0.7  # of the terms' total weight
    strong_weight: float = 0.9  # times the root of that total, which is less for a long query
    strong_relation: float = 0.1  # from the thesaurus alone
    strong_context: float = 0.3  # from the thesaurus and context, among few files
    few_files: int = 120

    # Candidates
    all_scored: int = 5000  # documents; in a larger index, only candidates are
    promising: int = 2000  # candidates beside the literal matches
    safe_share: float = 0.15  # of those; a best document from further down widens the search…
    widening: int = 8  # …to so many times as many
    sampled: int = 500  # further documents, which stand for all in the median
    scarce_docs: int = 100  # for a term in fewer, its expansion terms add promise…
    rare_share: float = 0.02  # …unless more than this share of the documents has them

    # The cut-off, as a share of the best grade
    cutoff_min: float = 0.1
    cutoff_max: float = 0.22
    cutoff_chance: float = 1.1  # over √N: among few files, words meet by chance more often
    cutoff_best_grade: float = 0.7  # the best grade counts as at most this


DEFAULTS = Parameters()
