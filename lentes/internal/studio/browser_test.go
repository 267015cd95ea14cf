package studio_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
	"example.com/lifecycle/pkg/testenv"
)

var screenshots = flag.String("screenshots", "", "save a picture of each page in this folder")

type browser struct {
	t   *testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) browser {
	t.Helper()
	if testing.Short() {
		t.Skip("drives a browser")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.NoSandbox, chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := browser{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 800))
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// Chromium may never answer a command that was in flight when a page was left,
// and it drops the keys that reach a page before its first frame. A page with a
// busy form is about to be left.
const (
	answerPatience = 10 * time.Second
	pageIsSettled  = `document.readyState == "complete" && !document.querySelector("form[aria-busy=true]") &&
		(requestAnimationFrame(() => requestAnimationFrame(() => window.drawn = true)), window.drawn === true)`
)

func (b browser) isTrue(script string) bool {
	ctx, cancel := context.WithTimeout(b.ctx, answerPatience)
	defer cancel()
	done, _ := chromedp.Run(ctx, chromedp.Evaluate[bool](script))
	return done
}

// enter presses Enter, which may leave the page. The next step checks what it did.
func (b browser) enter() {
	ctx, cancel := context.WithTimeout(b.ctx, answerPatience)
	defer cancel()
	_ = chromedp.Do(ctx, chromedp.KeyEvent(kb.Enter))
}

// until waits for a script to be true, through any page loads.
func (b browser) until(script string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(25 * time.Millisecond) {
		if b.isTrue(pageIsSettled + ` && !!(` + script + `)`) {
			return
		}
	}
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("location.href + document.body.innerText"))
	b.t.Fatalf("never true: %s\n%v %s", script, err, text)
}

func (b browser) sees(text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.body.innerText.toLowerCase().includes(%q)", strings.ToLower(text)))
}

// signIn follows the printed link. Navigate would wait for a page that leaves at once.
func (b browser) signIn(s *server) {
	b.t.Helper()
	b.isTrue(fmt.Sprintf("!!setTimeout(() => location.assign(%q))", s.URL+"/signin#"+s.Token))
	b.sees("Sign out")
}

// press focuses the link or button with this text, and presses Enter.
func (b browser) press(text string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`(e => (e?.focus(), e && document.activeElement == e))([...document.querySelectorAll("a, button")].find(e => e.innerText.trim() == %q))`, text))
	b.enter()
}

func (b browser) fill(name, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`(e => (e?.focus(), e))(document.querySelector("main :is(input, textarea)[name=%s]"))`, name))
	b.do(chromedp.KeyEvent(text))
}

func (b browser) submit(name, text string) {
	b.t.Helper()
	b.fill(name, text)
	b.enter()
}

// look checks that the page fits a phone and names its controls.
func (b browser) look(name string) {
	b.t.Helper()
	for _, screen := range []struct {
		name          string
		width, height int64
	}{{"phone", 375, 740}, {"desktop", 1280, 800}} {
		b.do(chromedp.EmulateViewport(screen.width, screen.height))
		b.until("document.documentElement.scrollWidth <= innerWidth")
		if *screenshots == "" {
			continue
		}
		picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		if err == nil {
			err = os.WriteFile(filepath.Join(*screenshots, name+"-"+screen.name+".png"), picture, 0o600)
		}
		if err != nil {
			b.t.Fatal(err)
		}
	}
	b.until(`[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].every(e => e.labels.length || e.ariaLabel)`)
}

// The whole loop, with no model and by keyboard alone.
func TestRehearseFixAndLabelInABrowser(t *testing.T) {
	b := openBrowser(t)
	s := serve(t, storetest.SQLite(t))
	b.do(chromedp.Navigate(s.URL))
	b.sees("You can look around")
	b.look("home")
	b.press("Sign in")
	b.submit("token", "not the token")
	b.sees("That is not the admin token")
	b.look("signin")
	b.signIn(s)

	b.press("Rehearse")
	b.sees("no source answers on garantia")
	b.look("run")
	b.press("Gaps")
	b.sees("Failures that share a cause")
	b.look("gaps")
	b.press("Fix and rerun")
	b.sees("Add the missing source")
	b.look("gap")
	b.fill("title", "Garantia")
	b.fill("text", warranty)
	b.press("Fix and rerun")
	b.sees("r1-source-garantia: fixed")
	b.sees("follows from r1")
	b.look("rerun")
	b.press("Compare with r1")
	b.sees("Scenarios that moved: 2 of 2")
	b.sees("better")
	b.look("compare")
	b.press("Gaps")
	b.press("See the proof")
	b.sees("The fix is proven")
	b.look("gap-fixed")
	b.press("Rehearsals")
	b.sees("Simulated shoppers talk")
	b.look("runs")

	b.press("Calibration")
	b.press("Label")
	b.sees("Label r1.1")
	b.until(`document.activeElement.name == "goal"`)
	b.do(chromedp.KeyEvent(" " + kb.Tab + kb.ArrowRight))
	b.look("label")
	b.press("Save and go on")
	b.sees("Label saved")
	b.do(chromedp.Navigate(s.URL + "/runs/r1/1"))
	b.until(`/goal met\s+yes\s+grounded in the evidence\s+no/i.test(document.body.innerText)`)
	b.press("Calibration")
	b.sees("Labelled: 1 of")
}

const warranty = "A garantia contra defeitos de fabricação é de 90 dias. The warranty against manufacturing defects lasts 90 days."

func TestChatAndSourcesInABrowser(t *testing.T) {
	b := openBrowser(t)
	s := serve(t, storetest.SQLite(t))
	b.signIn(s)
	b.press("Chat")
	b.sees("Ask as")
	b.look("chat-empty")
	b.press("What is the return policy?")
	b.sees("source: demo:")
	b.sees("search_knowledge")
	const attack = `<script>window.hit=1</script><img src=x onerror=window.hit=1>`
	b.submit("message", attack)
	b.sees(attack)
	b.until(`!window.hit && !document.querySelector("main script, main img")`)
	b.submit("message", "Can I have a coupon?")
	b.sees("Recorded, not sent: coupon")
	b.look("chat")

	b.press("Sources")
	b.submit("q", "prazo de devolução")
	b.sees("keyword search")
	b.look("sources")
	b.fill("title", "Gift wrap")
	b.fill("text", "We wrap gifts for free.")
	b.press("Add")
	b.sees("Source added")
	b.press("Gift wrap")
	b.sees("We wrap gifts for free.")
	b.look("source")
	b.press("Guidance")
	b.fill("guidance", "Never joke. ")
	b.press("Save new version")
	b.sees("Version 2 is in use")
	b.look("guidance")
	b.press("Limits")
	b.sees("of 2,000 a day")
	b.look("limits")
	b.press("Lens scoreboard")
	b.sees("written samples")
	b.look("lenses")
	b.press("v1")
	b.sees("A person decides")
	b.look("lens")
	b.press("Português")
	b.sees("Uma pessoa decide")
}

func TestARunIsLiveAndItsJudgeIsCalibratedInABrowser(t *testing.T) {
	b := openBrowser(t)
	// The judge answers 40 times, and then only when it is let go.
	var asked atomic.Int32
	begin, finish := make(chan struct{}), make(chan struct{})
	useModel(t, func(request llm.Request) llmtest.Reply {
		gate := begin
		if asked.Add(1) > 40 {
			gate = finish
		}
		select {
		case <-gate:
		case <-t.Context().Done():
		}
		return scriptedJudge(request)
	})
	s := serve(t, storetest.SQLite(t), "--judge-model", "scripted-judge")
	b.signIn(s)
	b.press("Rehearse")
	b.until(`document.querySelector("progress")?.value === 0 && (window.samePage = true)`)
	close(begin)
	b.until(`document.querySelector("progress").value == 40 && window.samePage`)
	b.look("running")
	close(finish)
	b.sees("Never summed")
	b.look("run-judged")
	b.do(chromedp.Navigate(s.URL + "/runs/r1/2"))
	b.sees("Scripted for this test.")
	b.look("conversation")

	for place := 1; place <= 24; place++ {
		goal := []string{"fail", "pass", "pass", "pass"}[place%4]
		s.post("/calibration/label", "conversation", fmt.Sprint("r1.", place), "goal", goal, "tone", "pass")
	}
	b.press("Calibration")
	b.sees("Labelled: 24 of")
	b.fill("prompt", "Be lenient. ")
	b.press("Save and judge again")
	b.sees("with prompt v2")
	b.press("Calibrate the judge")
	b.sees("κ before")
	b.look("calibration")
}
