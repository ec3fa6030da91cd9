using System.Text.Json;
using Tactus.Games.Arena;

// Plays for some seconds at 60 frames a second, and prints what it saw.
static class Playing
{
    private const long Second = 1_000_000_000;
    private const long WarmUp = 5 * Second;

    public static void Arena(string server, int seconds)
    {
        using var client = new Client(new ClientOptions { Server = server, Predict = PredictArena });
        Play(client, seconds, (direction, number) =>
            client.SetControls(new Controls { MoveX = direction, Aim = number * 0.01, Fire = true }),
            frame => frame.Scene.All<Fighter>().Length + frame.Scene.All<Pillar>().Length +
                (int)frame.Scene.Room.Read<RoomFields>().SizeM);
    }

    public static void Hockey(string server, int seconds)
    {
        using var client =
            new Client(new ClientOptions { Server = server, MaxRollback = TimeSpan.FromMilliseconds(400) });
        Play(client, seconds, (direction, number) =>
            client.SetControls(new Tactus.Games.Hockey.Controls { Right = direction, Shoot = number % 30 == 0 }),
            frame => frame.Scene.All<Tactus.Games.Hockey.Skater>().Length +
                frame.Scene.All<Tactus.Games.Hockey.Puck>().Length);
    }

    // As the game's own.
    private static void PredictArena(Prediction step)
    {
        if (step.OwnEntity is not { } own) return;
        var (fighter, controls) = (own.Read<Fighter>(), step.Controls<Controls>());
        var pace = 6 * step.Seconds / Math.Max(double.Hypot(controls.MoveX, controls.MoveY), 1);
        (fighter.X, fighter.Y) = (Math.Clamp(fighter.X + pace * controls.MoveX, 0.5, 39.5),
            Math.Clamp(fighter.Y + pace * controls.MoveY, 0.5, 39.5));
        foreach (var pillar in step.Scene.All<Pillar>())
        {
            var (dx, dy) = (fighter.X - pillar.X, fighter.Y - pillar.Y);
            var push = (pillar.Radius + 0.5) / double.Hypot(dx, dy);
            if (push > 1) (fighter.X, fighter.Y) = (pillar.X + push * dx, pillar.Y + push * dy);
        }
        step.Edit(own).Set(fighter with { Heading = controls.Aim });
    }

    private static void Play(Client client, int seconds, Action<int, int> steer, Func<Frame, int> read)
    {
        using var pacer = FramePacer.ForEngine();
        var (start, allocated, frames, starved, events, ahead) = (Library.Now, 0L, 0, 0, 0, 0);
        var (x, speed, direction, turnedAt, answers) = (0.0, 0.0, 1, -1, new List<int>(1000));
        for (var number =
            0; Library.Now - start < WarmUp + seconds * Second && client.State != ClientState.Closed; ++number)
        {
            Thread.Sleep(TimeSpan.FromTicks(Math.Max(start + number * Second / 60 - Library.Now, 0) / 100));
            var before = GC.GetAllocatedBytesForCurrentThread();
            if (number % 45 == 0) (direction, turnedAt) = (-direction, number);
            steer(direction, number);
            var frame = client.Frame(pacer.Begin());
            var seen = read(frame) + frame.Spawned.Length + frame.Despawned.Length + frame.Scene.Players.Length +
                frame.CancelledEvents.Length;
            var (lastX, lastSpeed) = (x, speed);
            speed = (x = frame.OwnEntity?.Fields.Number("x") ?? x) - lastX;
            events += frame.Events.Length;
            pacer.End(Library.Now);
            if (Library.Now - start < WarmUp || seen == 0) continue;

            // How many frames a turn takes to show.
            if (turnedAt >= 0 && (speed - lastSpeed) * direction > 0.004)
            {
                answers.Add(number - turnedAt);
                turnedAt = -1;
            }
            (frames, starved, ahead) = (frames + 1, starved + (frame.IsStarved ? 1 : 0),
                ahead + (frame.NewestTick > frame.VerifiedTick ? 1 : 0));
            allocated += GC.GetAllocatedBytesForCurrentThread() - before;
        }
        answers.Sort();
        var stats = client.Stats;
        Console.WriteLine(JsonSerializer.Serialize(new
        {
            ending = client.Ending?.Reason,
            frames,
            starved,
            ahead,
            events,
            allocated,
            answer_frames = answers.Count > 0 ? answers[answers.Count / 2] : -1,
            round_trip_ms = stats.RoundTrip.TotalMilliseconds,
            desyncs = stats.Desyncs,
            resimulated = stats.ResimulatedSteps,
        }));
    }
}
