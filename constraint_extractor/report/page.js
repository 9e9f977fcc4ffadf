// The sections, in their order. One with no data is left out.
if (data.scores?.length) showScores(data.scores);
if (data.findings) showFindings(data.findings);
if (data.changes) showChanges(data.changes);
if (data.sentences.length) showSentences(data.sentences);
if (data.glossary) showGlossary(data.glossary);
if (data.history) showTraining(data.history);
if (data.missing) showMissing(data.missing);
