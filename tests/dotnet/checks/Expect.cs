static class Expect
{
    public static void Equal<T>(T actual, T expected)
    {
        if (!EqualityComparer<T>.Default.Equals(actual, expected)) throw new Exception($"{actual} is not {expected}");
    }

    public static T Throws<T>(string words, Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error) when (error.Message.Contains(words))
        {
            return error;
        }
        throw new Exception($"nothing was thrown that says: {words}");
    }

    public static TactusException Error(TactusError code, string words, Action action)
    {
        var error = Throws<TactusException>(words, action);
        Equal(error.Error, code);
        return error;
    }

    public static void Eventually(Func<bool> condition)
    {
        for (var giveUp = DateTime.UtcNow.AddSeconds(30); !condition(); Thread.Sleep(5))
        {
            if (DateTime.UtcNow > giveUp) throw new TimeoutException();
        }
    }
}
