"""An order in which similar answers come together."""

import html
import re


def similar_first(texts: list[str]) -> list[int]:
    """The texts' indices, ordered so that each text is followed by the most similar one left."""
    # Imported late, since the page opens before the order is needed.
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer

    # Answers without words all become a dash, so that they too end up side by side.
    words = [html.unescape(re.sub(r"<[^<>]*>", " ", text)).strip() or "-" for text in texts]
    if not words:
        return []
    vectors = TfidfVectorizer(token_pattern=r"\w+|[^\w\s]", sublinear_tf=True).fit_transform(words)
    order, taken = [0], np.zeros(len(words), dtype=bool)
    while len(order) < len(words):
        taken[order[-1]] = True
        likeness = vectors @ vectors[order[-1]].toarray().ravel()
        order.append(int(np.where(taken, -1, likeness).argmax()))
    return order
