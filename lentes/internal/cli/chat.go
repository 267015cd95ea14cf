package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/cmdline"
)

func chat(c *cli.Context, db *store.DB) error {
	ag, err := newAgent(c, nil)
	if err != nil {
		return err
	}
	desk, done, err := openDesk(c, db)
	if err != nil {
		return err
	}
	defer done()
	shopper, err := signIn(c, desk.Shop)
	if err != nil {
		return err
	}
	view := chatView{out: c.App.Writer, lang: cmdline.Lang(c), style: cmdline.Styles(c)}
	asJSON := cmdline.Format(c) == "json"
	if asJSON {
		view.out = io.Discard
	}
	view.typing = !c.Args().Present() && cmdline.IsTerminal(c.App.Reader)
	view.banner(shopper, ag.Name(), desk.Live != nil)

	chats := agent.Chats{Desk: desk, Agent: ag, Records: agent.Records{DB: db}}
	held, err := converse(c, chats, shopper.ID, view)
	if asJSON && err == nil {
		err = cmdline.WriteJSON(c.App.Writer, held)
	}
	if unsent := desk.SendPending(c.Context); unsent != nil {
		err = errors.Join(err, fmt.Errorf("%w; it stays in the store, and the next run with --live-writes sends it", unsent))
	}
	return err
}

func signIn(c *cli.Context, s shop.Shop) (shop.Shopper, error) {
	id := strings.TrimSpace(c.String("shopper"))
	if _, isDemo := s.(shop.Demo); id == "" && isDemo {
		id = shop.DemoShopper
	} else if id == "" {
		return shop.Shopper{}, cmdline.Usage(c, "name the shopper with --shopper: a Klaviyo profile id or an e-mail address")
	}
	account, err := s.Account(c.Context, id)
	return account.Shopper, err
}

func converse(c *cli.Context, chats agent.Chats, shopperID string, view chatView) (agent.Chat, error) {
	held := agent.Chat{Shopper: shopperID, Agent: chats.Agent.Name(), Turns: []agent.Turn{}}
	for receive := inbox(c); ; {
		view.prompt()
		message, err := receive()
		switch message = strings.TrimSpace(message); {
		case errors.Is(err, io.EOF) || isGoodbye(message):
			return held, nil
		case err != nil:
			return held, err
		case message == "":
			continue
		}
		next, err := chats.Continue(c.Context, shopperID, held, message)
		switch {
		case err == nil:
			held = next
			view.turn(held.Last())
		case view.typing && c.Err() == nil: // a person can try again
			fmt.Fprintf(c.App.ErrWriter, "lentes: %v\n", err)
		default:
			return held, err
		}
	}
}

func isGoodbye(message string) bool {
	word := strings.ToLower(strings.TrimPrefix(message, "/"))
	return word == "sair" || word == "exit" || word == "quit"
}

// inbox returns a function that gives the next argument or, with no arguments,
// the next line of standard input, and then io.EOF.
func inbox(c *cli.Context) func() (string, error) {
	args, lines := c.Args().Slice(), bufio.NewScanner(c.App.Reader)
	return func() (message string, err error) {
		switch {
		case !c.Args().Present():
			return readLine(c.Context, lines)
		case len(args) == 0:
			return "", io.EOF
		}
		message, args = args[0], args[1:]
		return message, nil
	}
}

// readLine waits for a line or an interrupt, which a blocked read would not notice.
func readLine(ctx context.Context, lines *bufio.Scanner) (string, error) {
	scanned := make(chan bool, 1)
	go func() { scanned <- lines.Scan() }()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case more := <-scanned:
		if more {
			return strings.TrimPrefix(lines.Text(), "\ufeff"), nil
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return "", agent.ErrBadMessage
	}
	return "", cmp.Or(lines.Err(), io.EOF)
}
