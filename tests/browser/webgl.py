"""Makes a page's real WebGL contexts fail on demand."""

# Call this function in the page. It defines `faults`:
#   skips, refusals   how many requests for a context pass, and how many are then refused
#   loseAt            the name of a WebGL method, at whose next call the context is lost
#   loseAll()         loses every context that has drawn
#   working()         counts those that have drawn and are not lost
#   errorCodes()      what `getError` gives for each of those
#   requests          counts the requests for a context
FAULTS = """() => {
    const used = new Set();
    const working = () => [...used].filter(gl => !gl.isContextLost());
    const lose = gl => gl.getExtension("WEBGL_lose_context")?.loseContext();
    const faults = window.faults = {
        skips: 0,
        refusals: 0,
        requests: 0,
        loseAt: null,
        loseAll: () => used.forEach(lose),
        working: () => working().length,
        errorCodes: () => working().map(gl => gl.getError()),
    };
    const {getContext} = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
        if (kind === "webgl2" && ++faults.requests > faults.skips && faults.refusals > 0) {
            faults.refusals--;
            return null;
        }
        return getContext.call(this, kind, options);
    };
    for (const name of ["linkProgram", "drawElementsInstanced"]) {
        const method = WebGL2RenderingContext.prototype[name];
        WebGL2RenderingContext.prototype[name] = function (...values) {
            if (name === "drawElementsInstanced") used.add(this);
            if (faults.loseAt === name) {
                faults.loseAt = null;
                lose(this);
            }
            return method.apply(this, values);
        };
    }
}"""
