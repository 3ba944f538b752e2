/** @file A refusal, in the words of the form that the user filled in. */

/**
 * The API begins the detail of these problems with the name of the field that it refuses.
 * @param {{code?: string, detail?: string}} problem
 */
function refusedControl({ code = '', detail = '' }) {
  const name = ['bad_field', 'bad_amount'].includes(code) && detail.match(/^\w+/)?.[0];
  const scope = document.querySelector('dialog[open]') ?? document;
  const controls = /** @type {HTMLInputElement[]} */ ([...scope.querySelectorAll('[data-hint]')]);
  return controls.find((control) => (control.dataset.key ?? control.name) === name);
}

/**
 * Undefined if the API's own sentence is the best that there is.
 * @param {{code?: string, detail?: string}} problem
 */
export function inFormWords(problem) {
  if (problem.code === 'unavailable') {
    return 'The server cannot do this just now. Try again shortly.';
  }
  const control = refusedControl(problem);
  const label = control?.labels?.[0].firstElementChild?.textContent;
  return control && `Check “${label}”. ${control.dataset.hint}`;
}
