using System;
using static Tactus.Results;

namespace Tactus
{
    /// <summary>
    /// Something that the native library holds until it is disposed. There is no finalizer, because that would run on
    /// another thread, and each of these is for one thread at a time.
    /// </summary>
    public abstract class NativeObject : IDisposable
    {
        private IntPtr _handle;

        private protected NativeObject() => Library.Load();

        private protected IntPtr Handle
        {
            get => _handle != IntPtr.Zero ? _handle : throw new ObjectDisposedException(GetType().Name);
            set => _handle = value;
        }

        public void Dispose()
        {
            if (_handle != IntPtr.Zero) Check(Destroy());
            _handle = IntPtr.Zero;
            GC.SuppressFinalize(this);
        }

        private protected abstract int Destroy();
    }
}
