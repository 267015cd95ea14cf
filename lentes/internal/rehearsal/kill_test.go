//go:build unix

package rehearsal_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"example.com/lifecycle/lentes/internal/cli"
	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/lentes/internal/rehearsal/casttest"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
	"example.com/lifecycle/pkg/testenv"
)

const (
	asLentes       = "REHEARSAL_TEST_AS_LENTES"
	kills          = 20
	killScenarios  = 100
	killTrials     = 4
	workersEach    = 4
	jobsInHand     = workersEach + workersEach/4
	killedPatience = 4 * time.Minute
)

// TestMain lets the test binary stand in for lentes, in processes that can be killed.
func TestMain(m *testing.M) {
	if os.Getenv(asLentes) != "" {
		cmdline.Main(cli.Run)
	}
	os.Exit(m.Run())
}

// killing is a run whose processes are killed at moments set by the models'
// calls, so that every kill falls in the middle of work on any machine.
type killing struct {
	*theatre
	location string
	// The models stall at allowed calls, so that the run cannot end before the last kill.
	calls, allowed atomic.Int64
	random         *rand.Rand
}

func newKilling(t *testing.T, location string) *killing {
	t.Helper()
	k := &killing{theatre: newTheatre(t, storetest.Open(t, location)), location: location, random: rand.New(rand.NewPCG(9, 9))}
	k.models.SetLatency(10 * time.Millisecond)
	k.models.Handle(func(r llm.Request) llmtest.Reply {
		for k.calls.Load() >= k.allowed.Load() {
			time.Sleep(time.Millisecond)
		}
		k.calls.Add(1)
		return casttest.Cast{}.Handle(r)
	})
	t.Cleanup(k.letItFinish)
	return k
}

func (k *killing) spawn(args ...string) (*exec.Cmd, *bytes.Buffer) {
	k.t.Helper()
	command := exec.CommandContext(k.t.Context(), must(os.Executable()), append(args, "--store", k.location, "--workers", strconv.Itoa(workersEach))...)
	command.Env = append(k.models.Env(), asLentes+"=1")
	var out bytes.Buffer
	command.Stdout = &out
	if testing.Verbose() {
		command.Stderr = os.Stderr
	}
	if err := command.Start(); err != nil {
		k.t.Fatal(err)
	}
	return command, &out
}

func kill(command *exec.Cmd) {
	_ = command.Process.Kill()
	_ = command.Wait()
}

func (k *killing) await(what string, done func() bool) {
	k.t.Helper()
	for deadline := time.Now().Add(killedPatience); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			k.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (k *killing) awaitARandomMoment() {
	k.t.Helper()
	moment := k.calls.Load() + 5 + k.random.Int64N(50)
	k.allowed.Store(moment + 25)
	k.await("more calls", func() bool { return k.calls.Load() >= moment })
	time.Sleep(time.Duration(k.random.IntN(15_000)) * time.Microsecond)
}

func (k *killing) letItFinish() { k.allowed.Store(math.MaxInt64) }

// verify checks that each trial is there exactly once, and that little was paid for twice.
func (k *killing) verify(summary runs.Summary, mostRepeated int) {
	k.t.Helper()
	const total = killScenarios * killTrials
	if want := (runs.Tally{Passed: total}); summary.Conversations != total || summary.Code.Tally != want || summary.Judge.Tally != want {
		k.t.Errorf("got codigo %+v and juiz %+v of %d, with %+v", summary.Code.Tally, summary.Judge.Tally, summary.Conversations, summary.Problems)
	}
	trials := map[string]bool{}
	for _, record := range k.records(summary.ID) {
		if len(record.Transcript.Turns) == 1 && record.Verdict != nil {
			trials[fmt.Sprint(record.Scenario, "/", record.Trial)] = true
		}
	}
	repeated := int(k.calls.Load()) - total*casttest.CallsPerConversation
	k.t.Logf("%d calls were made again", repeated)
	if len(trials) != total || repeated > mostRepeated*casttest.CallsPerConversation {
		k.t.Errorf("%d distinct whole trials of %d, and %d calls made again", len(trials), total, repeated)
	}
}

func TestKillsOnSQLiteLoseNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many processes")
	}
	t.Parallel()
	k := newKilling(t, storetest.SQLite(t))
	args := append([]string{"rehearse", questionsFile(t, killScenarios), "--trials", strconv.Itoa(killTrials)}, casttest.Flags()...)
	for range kills {
		process, _ := k.spawn(args...)
		k.awaitARandomMoment()
		kill(process)
		args = []string{"rehearse", "--resume", "r1", "--format", "json"}
	}
	k.letItFinish()
	process, out := k.spawn(args...)
	var summary runs.Summary
	if err := process.Wait(); err != nil || json.Unmarshal(out.Bytes(), &summary) != nil {
		t.Fatalf("the last resume: %v\n%s", err, out)
	}
	k.verify(summary, kills*jobsInHand)
}

func TestKillsAndARestartOnPostgresLoseNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many processes")
	}
	t.Parallel()
	location, restart := ownPostgres(t)
	k := newKilling(t, location)
	run := must(k.Start(t.Context(), rehearsal.Plan{Desk: k.desk, Scenarios: questions(t, killScenarios), Trials: killTrials, Cast: fullCast}))
	var workers [3]*exec.Cmd
	for i := range workers {
		workers[i], _ = k.spawn("worker")
	}
	defer func() {
		for _, worker := range workers {
			kill(worker)
		}
	}()
	for i := range kills {
		k.awaitARandomMoment()
		victim := k.random.IntN(len(workers))
		kill(workers[victim])
		if i == kills/2 {
			restart()
		}
		workers[victim], _ = k.spawn("worker")
	}
	k.letItFinish()
	k.await("the run to finish", func() bool {
		time.Sleep(100 * time.Millisecond)
		now, err := k.Run(t.Context(), run.ID)
		return err == nil && now.Finished()
	})
	// On a loaded machine a live worker may miss its lease, so the bound is loose.
	k.verify(must(k.Summary(t.Context(), run.ID)), 2*kills*jobsInHand)
}

// ownPostgres starts a server that the test may crash. restart stops it with no
// checkpoint and starts it again.
func ownPostgres(t *testing.T) (location string, restart func()) {
	t.Helper()
	bin := testenv.Setting(t, "LENTES_TEST_POSTGRES_BIN")
	dir := must(os.MkdirTemp("", "lentes-postgres")) // a test's own folder is closed to other users
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	var asServer []string
	run := func(args ...string) error {
		command := exec.Command(args[0], args[1:]...)
		command.Dir = dir
		if out, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w\n%s", args, err, out)
		}
		return nil
	}
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	if os.Geteuid() == 0 { // Postgres refuses to run as root
		check(run("chown", "nobody", dir))
		asServer = []string{"runuser", "-u", "nobody", "--"}
	}
	server := func(program string, args ...string) error {
		return run(append(append(asServer, filepath.Join(bin, program), "-D", "data"), args...)...)
	}
	check(server("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"))
	t.Cleanup(func() { _ = server("pg_ctl", "-m", "immediate", "stop") })

	port := freePort(t)
	// Recovery would otherwise wait for every new file to reach the disk.
	options := fmt.Sprintf("-h 127.0.0.1 -p %d -k '' -c fsync=off", port)
	start := func() { check(server("pg_ctl", "-l", "log", "-w", "-t", "240", "-o", options, "start")) }
	start()
	return fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres?sslmode=disable", port), func() {
		check(server("pg_ctl", "-m", "immediate", "-w", "-t", "240", "stop"))
		start()
	}
}

// freePort stays below the ports that the system hands out, one of which another
// process could take while the server is down.
func freePort(t *testing.T) int {
	t.Helper()
	for port := 10_000 + os.Getpid()%5000; port < 20_000; port++ {
		if listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port)); err == nil && listener.Close() == nil {
			return port
		}
	}
	t.Fatal("no free port")
	return 0
}
