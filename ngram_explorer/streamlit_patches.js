// The browser's side of streamlit_patches.py.

// Streamlit adds a history entry for every change of a setting. Replacing the entry instead lets Back go back a page.
// It also writes a new page's query into the old page's entry before leaving it, so that entry gets its own back.
function keepSettingsOutOfHistory(queryShown) {
  const push = history.pushState;
  history.pushState = (state, title, url) => {
    if (new URL(url ?? "", location.href).pathname === location.pathname) return history.replaceState(state, title, url);
    history.replaceState(state, title, location.pathname + queryShown());
    return push.call(history, state, title, url);
  };
}

// Streamlit reconnects without rerunning, though the server may have forgotten this tab.
function onReconnect(act) {
  const [app, attribute] = [document.querySelector('[data-testid="stApp"]'), "data-test-connection-state"];
  const watch = new MutationObserver(() => app.getAttribute(attribute) === "CONNECTED" && act());
  watch.observe(app, { attributeFilter: [attribute] });
}
