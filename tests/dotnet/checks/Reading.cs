using Tactus.Games.Swarm;

// As tests/bench/reading.cpp. A frame and its reading are four calls of the library.
static class Reading
{
    public static void Measure(string server)
    {
        using var client = new Client(new ClientOptions { Server = server });
        var (whole, reading) = (new List<long>(), new List<long>());
        for (var number = -180; number < 300; ++number)
        {
            Thread.Sleep(16);
            var began = Library.Now;
            var scene = client.Frame(began).Scene;
            var made = Library.Now;
            var avatars = scene.All<Avatar>();
            _ = scene.All<Wanderer>();
            _ = scene.All<Rock>();
            var ended = Library.Now;
            if (number < 0) continue;
            if (avatars.IsEmpty) throw new Exception("a frame lacks entities");
            whole.Add(ended - began);
            reading.Add(ended - made);
        }
        Console.WriteLine($"{whole.Order().ElementAt(150) / 1e3} {reading.Order().ElementAt(150) / 1e3}");
    }
}
