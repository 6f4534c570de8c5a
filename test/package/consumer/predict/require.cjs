const { load } = require('maxmargin/predict');

import('./scenario.mjs').then(({ answerAll }) => console.log(answerAll(load)));
